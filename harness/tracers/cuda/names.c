// Kernels' names, as a person would write them.
#include "tracers/cuda/tracer.h"

#include <ctype.h>
#include <string.h>

// NOLINTNEXTLINE(bugprone-reserved-identifier): the C++ library's, whose header C cannot read
char *__cxa_demangle(const char *symbol, char *buffer, size_t *length, int *status);

static void drop_parameters(char *text) {
    size_t length = strlen(text);
    if (!length || text[length - 1] != ')')
        return;
    for (int depth = 0; length-- > 0;) {
        depth += (text[length] == ')') - (text[length] == '(');
        if (depth == 0) {
            text[length] = '\0';
            return;
        }
    }
}

static void drop_namespaces(char *text) {
    static const char anonymous[] = "(anonymous namespace)::";
    char *to = text;
    for (const char *from = text; *from;) {
        bool after_name = to > text && (isalnum((unsigned char)to[-1]) || to[-1] == '_');
        if (strncmp(from, anonymous, sizeof anonymous - 1) == 0) {
            from += sizeof anonymous - 1;
        } else if (after_name && from[0] == ':' && from[1] == ':') {
            while (to > text && (isalnum((unsigned char)to[-1]) || to[-1] == '_'))
                to--;
            from += 2;
        } else {
            *to++ = *from++;
        }
    }
    *to = '\0';
}

void sl_name_kernel(const char *symbol, char name[SL_EVENT_NAME_BYTES]) {
    const char *whole = symbol ? symbol : "a kernel";
    char *plain = strncmp(whole, "_Z", 2) == 0 ? __cxa_demangle(whole, NULL, NULL, NULL) : NULL;
    if (plain) {
        drop_parameters(plain);
        drop_namespaces(plain);
        whole = plain + (strncmp(plain, "void ", 5) == 0 ? 5 : 0);
    }
    // Names that differ only in what is cut off stay apart, by a digest.
    unsigned digest = 0;
    for (const char *at = whole; *at; at++)
        digest = 31 * digest + (unsigned char)*at;
    if (snprintf(name, SL_EVENT_NAME_BYTES, "%s", whole) >= SL_EVENT_NAME_BYTES)
        snprintf(name + SL_EVENT_NAME_BYTES - 10, 10, "...%06x", digest & 0xffffff);
    free(plain);
}
