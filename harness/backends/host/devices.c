// The `device` key.
#include "backends/host/devices.h"

#include "base/memory.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

int sl_pick_device(const cJSON *point, const cJSON *devices, int usual, sl_error *error) {
    if (!sl_get(point, "device"))
        return usual;
    SL_AUTO char *wanted = sl_json_plain(sl_get(point, "device"));
    SL_AUTO char *choices = NULL;
    // Longer numbers are parts of names, such as 4090.
    bool by_number = strlen(wanted) <= 2 && strspn(wanted, "0123456789") == strlen(wanted);
    int number = 0;
    SL_EACH (device, devices) {
        const char *name = sl_text_or(device, "name", "");
        if (by_number ? strtol(wanted, NULL, 10) == number : strcasestr(name, wanted) != NULL)
            return number;
        sl_append(&choices, "%s%d (%s)", choices ? ", " : "", number++, name);
    }
    sl_failure(error, "there is no device \"%s\" here; choose from %s", wanted, choices ? choices : "none");
    return -1;
}

void sl_name_device(sl_job *job, const cJSON *devices, int number) {
    const char *name = sl_text_or(cJSON_GetArrayItem(devices, number), "name", "");
    SL_AUTO char *numbered = sl_format("%d: %s", number, name);
    sl_set_text(job->remarks, "device", cJSON_GetArraySize(devices) > 1 ? numbered : name);
}
