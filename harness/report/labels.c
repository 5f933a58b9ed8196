// What a report calls its variants and runs, after the spec's `labels`.
#include "report/view.h"

#include "report/words.h"

#include <string.h>

static const char *label_for(const sl_view *view, const char *name) {
    const cJSON *label = cJSON_GetObjectItem(sl_get(view->spec, "labels"), name);
    return cJSON_IsString(label) && *label->valuestring ? sl_one_line(view->pool, label->valuestring) : NULL;
}

// A label for a back end, or for a variant's own name, replaces that half.
const char *sl_variant_label(const sl_view *view, const char *variant) {
    const char *whole = label_for(view, variant), *slash = strchr(variant, '/');
    if (whole || !slash)
        return whole ? whole : variant;
    const char *backend = sl_pool_format(view->pool, "%.*s", (int)(slash - variant), variant);
    const char *front = label_for(view, backend), *back = label_for(view, slash + 1);
    return sl_pool_format(view->pool, "%s%s%s", front ? front : backend, front || back ? " " : "/",
                          back ? back : slash + 1);
}

// The last part of the path, or the last but `skipped`.
static const char *path_part(sl_pool *pool, const char *path, int skipped) {
    char *copy = sl_pool_format(pool, "%s", path), *slash;
    while ((slash = strrchr(copy, '/')) && (!slash[1] || skipped-- > 0))
        *slash = '\0';
    return slash ? slash + 1 : copy;
}

// Runs go by the last part of their paths that tells them all apart.
const char **sl_label_runs(const sl_view *view) {
    const char **of_runs = sl_pool_array(view->pool, view->run_count, sizeof(char *));
    sl_fields labels = NULL;
    for (int skipped = 0; view->run_count > 1 && skipped < 4 && sl_fields_count(labels) < view->run_count;
         skipped++) {
        labels = NULL;
        for (size_t i = 0; i < view->run_count; i++) {
            const char *folder = view->runs[i]->folder;
            const char *name = skipped < 3 ? path_part(view->pool, folder, skipped)
                                           : sl_pool_format(view->pool, "run %zu", i + 1);
            of_runs[i] = label_for(view, name) ? label_for(view, name) : sl_one_line(view->pool, name);
            labels = sl_fields_with(view->pool, labels, of_runs[i]);
        }
    }
    return of_runs;
}
