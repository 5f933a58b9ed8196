// A report's index.html.
#include "report/contents.h"

#include "record/folder.h"

bool sl_page_is_free(const char *folder, sl_error *error) {
    if (sl_folder_has_run(folder))
        return sl_bad_input(
            error, "%s holds a run of its own, whose page this would replace; give another --out", folder);
    return !sl_folder_is_users(folder, "index.html") ||
           sl_bad_input(error,
                        "%s/index.html is not as speedlab wrote it, and would be overwritten; move it, or "
                        "give another --out",
                        folder);
}

const char *sl_machines_of(const sl_view *view) {
    const char *text = "";
    SL_FOR_EACH (run, view->runs)
        text = sl_join(view->pool, text, "; ",
                       sl_join(view->pool, run->label, ": ", sl_hardware(view->pool, run->plan)));
    return text;
}

bool sl_is_on_page(const sl_chart *chart) {
    return chart->svg && !chart->minor && !sl_same(chart->kind->script, "table");
}

static void put_heading(sl_document *page, const sl_table *table, bool has_files) {
    const char *id = sl_join(table->pool, "table", "-", table->name);
    const char *title = table->title && *table->title ? table->title : table->name;
    sl_add_to_contents(page, id, title, true);
    sl_html(page->body.file, "<h3 id=\"%s\"><span>%s</span>", id, title);
    if (has_files)
        sl_html(page->body.file,
                " <small><a href=\"tables/%s.md\">Markdown</a> <a href=\"tables/%s.tex\">LaTeX</a></small>",
                table->name, table->name);
    fputs("</h3>\n", page->body.file);
}

static void put_opening(sl_document *page, const sl_report *report) {
    const sl_view *view = report->view;
    FILE *file = page->body.file;
    sl_html(file, "<p class=about>%s</p>\n",
            sl_join(view->pool, view->plan->algorithm.summary, " · ", sl_machines_of(view)));
    if (view->spec->description)
        sl_html(file, "<p>%s</p>\n", view->spec->description);
    if (view->spec->published && !report->published)
        sl_html(file, "<p class=note>Source: %s.</p>\n", view->spec->published->source);
    if (report->scoreboard) {
        put_heading(page, report->scoreboard, !report->page_only);
        sl_html(file, "<p class=legend>%s</p>\n", report->scoreboard->legend);
        sl_html_scoreboard(file, report->scoreboard);
    }
    sl_html_list(file, "summary", report->summary);
}

static void put_diagnoses(sl_document *page, const sl_report *report) {
    if (report->diagnoses.count)
        sl_add_section(page, "diagnosis", "Diagnosis");
    sl_html_list(page->body.file, "summary", report->diagnoses);
    if (report->has_trace)
        fputs("<p>The timelines, for Perfetto: <a href=trace.json>trace.json</a>.</p>\n", page->body.file);
}

static void put_tables(sl_document *page, const sl_report *report) {
    sl_add_section(page, "tables", "Tables");
    SL_FOR_VALUE (table, report->tables) {
        if (table == report->scoreboard)
            continue;
        put_heading(page, table, !report->page_only);
        sl_html_table(page->body.file, table);
    }
}

static void put_charts(sl_document *page, sl_charts charts) {
    FILE *file = page->body.file;
    if (!SL_ANY(chart, charts.all, sl_is_on_page(*chart)))
        return;
    sl_add_section(page, "charts", "Charts");
    fputs(
        "<p class=\"note scripted\">Point at a chart for its values, and click a name in its legend to hide "
        "that series.</p>\n<div class=charts>\n",
        file);
    SL_FOR_VALUE (chart, charts.all) {
        if (!sl_is_on_page(chart))
            continue;
        const char *id = sl_join(chart->pool, "chart", "-", chart->name);
        sl_add_to_contents(page, id, sl_chart_description(chart), true);
        sl_html(file, "<figure id=\"%s\">", id);
        sl_embed_chart(file, chart);
        sl_html(file, "<figcaption>%s", sl_join(chart->pool, chart->own_caption, " ", chart->caption));
        SL_FOR_STRING (ending, chart->endings)
            sl_html(file, " <a href=\"charts/%s.%s\">%s</a>", chart->name, ending, ending);
        fputs("</figcaption></figure>\n", file);
    }
    fputs("</div>\n", file);
}

static void put_pictures(sl_document *page, sl_report *report) {
    const char *figures = sl_embedded_pictures(report->view, &report->notices);
    if (!*figures)
        return;
    sl_add_section(page, "pictures", "Pictures");
    fprintf(page->body.file, "<div class=pictures>\n%s</div>\n", figures);
}

static void put_warnings(sl_document *page, const sl_view *view, sl_strings notices) {
    sl_strings warnings = {0};
    sl_strings_merge(view->pool, &warnings, notices);
    SL_FOR_EACH (run, view->runs)
        SL_FOR_STRING (warning, run->results->warnings)
            sl_strings_add_once(view->pool, &warnings, sl_join(view->pool, run->label, ": ", warning));
    if (warnings.count)
        sl_add_section(page, "warnings", "Warnings");
    sl_html_list(page->body.file, "warnings", warnings);
}

static void put_method(sl_document *page, const sl_view *view) {
    FILE *file = page->body.file;
    sl_add_section(page, "method", "Machine and method");
    SL_FOR_EACH (run, view->runs)
        sl_html(file, "<p class=method>%s</p>\n", sl_method(view->pool, run));
    if (view->has_programs) // the paragraph has named them
        return;
    fputs("<dl>\n", file);
    SL_FOR_VALUE (rows, SL_GROUP_BY(view->rows, "@variant")) {
        const char *name = rows.at[0]->subject->name;
        const sl_variant_info *variant = sl_variant_named(rows.at[0]->run->plan->algorithm.variants, name);
        if (variant && variant->summary)
            sl_html(file, "<dt>%s</dt><dd>%s</dd>\n", sl_variant_label(view, name), variant->summary);
    }
    fputs("</dl>\n", file);
}

bool sl_write_page(sl_report *report, const char *folder, sl_error *error) {
    sl_document page;
    sl_open_document(&page);
    put_opening(&page, report);
    put_diagnoses(&page, report);
    put_tables(&page, report);
    put_charts(&page, report->charts);
    put_pictures(&page, report);
    put_warnings(&page, report->view, report->notices);
    put_method(&page, report->view);
    if (sl_folder_has_run(folder) && !report->page_only)
        fputs("<p>The data: <a href=results.csv>results.csv</a>, <a href=samples.csv>samples.csv</a>, <a "
              "href=run.json>run.json</a>.</p>\n",
              page.body.file);
    report->has_page = sl_write_document(&page, report->view->title, folder, error);
    return report->has_page;
}
