// Timelines: one for each case, with a row for each thread and stream; and one that sets ways of moving data
// side by side, with a row for the uploads, the kernels, the downloads and the CPU.
#include "report/charts/chart.h"

#include "base/map.h"
#include "diagnosis/diagnosis.h"

#include <string.h>

enum { MOST_CHARTS = 16, MOST_ROUTES = 10, MOST_LANES = 34 };
// Spans closer than one part in so many of the chart's width are drawn as one.
static const double FINEST = 1500;
static const double THINNEST = 700; // likewise, the least width that timeline.gp gives a span

static const sl_chart_kind KIND = {"timeline", "start,end,kind,spans,label", "end"};

typedef struct {
    sl_chart *chart;
    double gap; // the least that shows
    sl_strings labels;
} drawing;

static drawing begin_drawing(sl_chart *chart, double seconds, const char *regions) {
    sl_set_texts(chart, "part",
                 SL_STRINGS("running", "set-up", "call", "CUDA call", regions, "waiting", "communication",
                            "device fill or copy", "upload", "download", "kernel"));
    return (drawing){chart, seconds / FINEST};
}

static void end_drawing(drawing *self) {
    sl_set_texts(self->chart, "span_name", self->labels.count ? self->labels : SL_STRINGS(""));
    sl_fit_side(self->chart, 'x', (sl_side){"time", "s", SL_FROM_ZERO, .headroom = 1});
}

static double number_of(drawing *self, const char *label) {
    sl_strings_add_once(self->chart->pool, &self->labels, label);
    return (double)(SL_FIND(each, self->labels, sl_same(*each, label)) - self->labels.at) + 1;
}

// Into the latest entry, kind by kind, so that later kinds lie on top.
static void draw_spans(drawing *self, sl_timeline spans) {
    enum { START, END, ITS_KIND, SPANS, LABEL };
    sl_chart *chart = self->chart;
    for (sl_event_kind kind = 0; kind < SL_EVENT_KINDS; kind++) {
        size_t first = chart->points.count;
        SL_FOR_EACH (each, spans) {
            double end = each->start + each->seconds;
            double *last =
                chart->points.count > first ? chart->points.at[chart->points.count - 1].values : NULL;
            if (each->kind != kind)
                continue;
            bool is_thin = last && fmin(each->seconds, last[END] - last[START]) < 4 * self->gap;
            if (last &&
                (each->start < last[END] - self->gap || (is_thin && each->start < last[END] + self->gap))) {
                last[END] = fmax(last[END], end);
                last[SPANS]++;
            } else {
                SL_POINT(chart, each->start, end, kind + 1, 1, number_of(self, each->name));
            }
        }
    }
}

typedef struct {
    const char *name;
    const sl_activity *first;
    sl_timeline spans;
} lane;
typedef SL_LIST(lane) lanes;

// Processes keep the order of their names, and within each the threads come before the streams.
static int in_order(const void *left, const void *right) {
    const sl_activity *a = ((const lane *)left)->first, *b = ((const lane *)right)->first;
    int order = strverscmp(sl_or(a->process, ""), sl_or(b->process, ""));
    order = order ? order : sl_is_on_device(a->kind) - sl_is_on_device(b->kind);
    return order ? order : strverscmp(a->lane, b->lane);
}

static lanes lanes_of(sl_pool *pool, sl_timeline timeline) {
    sl_map *numbers = sl_pool_map(pool);
    lanes all = {0};
    SL_FOR_EACH (each, timeline) {
        const char *name = sl_join(pool, each->process, ", ", each->lane);
        size_t number = sl_map_number(numbers, name);
        if (number >= all.count)
            *SL_ADD(pool, &all) = (lane){name, each};
        *SL_ADD(pool, &all.at[number].spans) = *each;
    }
    if (all.at)
        qsort(all.at, all.count, sizeof *all.at, in_order);
    return all;
}

// The script widens a span that is too thin to show, so a crowd of short waits would hide the work between
// them. Of a crowd, only so many are kept that they cover what all of them last.
static sl_timeline without_crowds(sl_pool *pool, sl_timeline spans, double seconds) {
    double thinnest = seconds / THINNEST, overdrawn = 0, last = -INFINITY;
    sl_timeline kept = {0};
    SL_FOR_EACH (each, spans) {
        if ((each->kind == SL_WAIT_EVENT || each->kind == SL_MESSAGE_EVENT) && each->seconds < thinnest) {
            overdrawn -= each->seconds;
            if (overdrawn > 0 && each->start < last + seconds / 20)
                continue;
            overdrawn = fmin(overdrawn, 0) + thinnest;
            last = each->start;
        }
        *SL_ADD(pool, &kept) = *each;
    }
    return kept;
}

static void add_case(sl_charts *charts, const sl_view_row *row) {
    sl_pool *pool = row->view->pool;
    const sl_profile *profile = sl_profile_of(row);
    const char *label = sl_profiled_label(row);
    sl_chart *chart =
        sl_chart_new(charts, &KIND, sl_join(pool, "timeline", "-", label), "timeline of %s", label);
    double seconds = sl_overlap_in(profile->timeline).seconds;
    drawing self = begin_drawing(chart, seconds, "parallel region");
    lanes all = lanes_of(pool, profile->timeline);
    size_t threads = 0, streams = 0;
    SL_FOR_EACH (each, all)
        streams += sl_is_on_device(each->first->kind);
    SL_FOR_EACH (each, all) {
        // Streams keep their rows where there are too many threads.
        bool fits = sl_is_on_device(each->first->kind) || threads++ + streams < MOST_LANES || threads == 1;
        if (fits && chart->entries.count < MOST_LANES) {
            sl_chart_entry(chart, each->name, 1, 1);
            draw_spans(&self, without_crowds(pool, each->spans, seconds));
        }
    }
    end_drawing(&self);
    SL_CAPTION(chart, "One traced %s%s.", row->run->program ? "run" : "call",
               profile->is_cut ? ", of which only the start fits" : "");
    if (chart->entries.count < all.count)
        SL_CAPTION(chart, "trace.json has %zu more rows.", all.count - chart->entries.count);
}

static void add_route(drawing *self, const sl_view_row *row) {
    static const char *const names[SL_ENGINES] = {"upload", "kernel", "download", "CPU"};
    sl_pool *pool = row->view->pool;
    sl_timeline timeline = sl_profile_of(row)->timeline, of_engine[SL_ENGINES + 1] = {0};
    SL_FOR_EACH (each, timeline)
        *SL_ADD(pool, &of_engine[sl_engine_of(each->kind)]) = *each;
    sl_overlap overlap = sl_overlap_in(timeline);
    const char *own =
        sl_show_settings(row, sl_varying(row->view->rows, SL_STRINGS("transfer", "cpu_share", "gpu_memory")));
    sl_chart_entry(self->chart,
                   sl_pool_format(pool, "%s: %s, %s", own, sl_show_ways(overlap.ways).text,
                                  sl_show_seconds(overlap.seconds).text),
                   SL_GUIDE, 1);
    for (sl_engine engine = 0; engine < SL_ENGINES; engine++)
        if (of_engine[engine].count) {
            sl_chart_entry(self->chart, names[engine], 1, 1);
            draw_spans(self, of_engine[engine]);
        }
}

static void add_routes(sl_charts *charts, sl_rows rows) {
    const sl_view_row *first = rows.at[0];
    const char *subject = sl_join(first->view->pool, sl_variant_label(first->view, first->subject->name),
                                  ", ", sl_problem_label(first));
    sl_chart *chart =
        sl_chart_new(charts, &KIND, "concurrency", "what overlaps in each transfer of %s", subject);
    double seconds = 0;
    rows.count = (size_t)sl_min((int64_t)rows.count, MOST_ROUTES);
    SL_FOR_VALUE (row, rows)
        seconds = fmax(seconds, sl_overlap_in(sl_profile_of(row)->timeline).seconds);
    drawing self = begin_drawing(chart, seconds, "CPU");
    SL_FOR_VALUE (row, rows)
        add_route(&self, row);
    end_drawing(&self);
    SL_CAPTION(chart, "One traced round trip for each. Concurrency is n-way where n of its rows overlap.");
}

void sl_add_timeline_charts(const sl_view *view, sl_charts *charts) {
    sl_rows at_focus = {0}, on_device = {0};
    SL_FOR_VALUE (row, sl_profiled_rows(view)) {
        if (row->problem != view->focus || !sl_profile_of(row)->timeline.count)
            continue;
        sl_rows_add(&at_focus, row);
        sl_rows_add(&on_device, sl_uses_device(row) ? row : NULL);
    }
    SL_FOR_VALUE (variant, on_device.count ? SL_GROUP_BY(on_device, "@run", "@variant") : (sl_groups){0}) {
        sl_rows routes = {0};
        SL_FOR_VALUE (route, SL_GROUP_BY(variant, "transfer", "cpu_share", "gpu_memory"))
            sl_rows_add(&routes, sl_best_of(route, "total_s"));
        if (routes.count > 1)
            add_routes(charts, routes);
    }
    for (size_t i = 0; i < at_focus.count && i < MOST_CHARTS; i++)
        add_case(charts, at_focus.at[i]);
}
