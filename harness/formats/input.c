// Opens a user's input file.
#include "formats/input.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

FILE *sl_open_input(sl_problem *problem, const char *path, size_t *bytes) {
    // Asked before opening, which would wait for a pipe's writer.
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode)) {
        sl_refuse(problem, "%s is a folder, a pipe or a device; name an ordinary file", path);
        return NULL;
    }
    FILE *file = exists ? fopen(path, "rbe") : NULL;
    if (!file)
        sl_refuse(problem, "cannot read %s: %s", path, strerror(errno));
    else if (bytes)
        *bytes = (size_t)status.st_size;
    return file;
}
