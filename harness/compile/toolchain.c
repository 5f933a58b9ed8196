// Tools and flags for users' files.
#include "compile/toolchain.h"

#include "base/text.h"
#include "base/value.h"
#include "launch/launch.h"
#include "system/files.h"
#include "system/host.h"
#include "system/process.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *variable, *usual, *package, *endings, *flags, *feature;
} TOOLS[] = {
    [SL_C] = {"CC", "cc", "gcc", ".c,.cl", "-std=gnu17 -Wall -Werror=implicit-function-declaration"},
    [SL_CXX] = {"CXX", "c++", "g++", ".cpp,.cc,.cxx", "-std=gnu++17 -Wall"},
    [SL_CUDA_C] = {"NVCC", "nvcc", "the CUDA Toolkit", ".cu", "-std=c++17", "cuda"},
    [SL_FORTRAN] = {"FC", "gfortran", "gfortran", ".f90,.f95,.f03,.f08,.f", "-cpp -O3 -g1 -fPIC"},
    [SL_PREBUILT] = {.endings = ".so"},
    [SL_PYTHON] = {"PYTHON", .package = "Python 3", .endings = ".py"},
    [SL_AR] = {"AR", "ar"},
    [SL_NM] = {"NM", "nm"},
};

static const char *const OLDEST_PYTHON = "Python 3.9";
static const char *const ARCHITECTURE_FLAGS = "-arch,-gencode,--gpu-architecture,--generate-code";
// In the words of gcc and clang, of Intel's compilers, and of NVIDIA's.
static const char *const TARGET_FLAGS = "-march=,-mcpu=,-mavx,-msse,-xHost,-xhost,-xCORE,-xSSE,-xAVX,-tp";
static const char *const NVCC_FLAGS =
    "-arch,-gencode,-code,--gpu-,--generate-,-use_fast_math,--use_fast_math,-lineinfo,-maxrregcount,"
    "--maxrregcount,-Xptxas,--ptxas-,-Xcompiler,--compiler-options,-fmad,--fmad,-ftz,--ftz,-prec-,--prec-,"
    "-expt-,--expt-,--extended-lambda,-ccbin,-rdc";
static const char *const NVCC_FLAGS_WITH_A_VALUE =
    "-arch,-gencode,-code,-maxrregcount,--maxrregcount,-Xptxas,-Xcompiler,-ccbin";

static sl_pool memo; // holds what is found out once

// The rest of the toolchain file's line that starts with `group` and `name`, or NULL.
static const char *recorded(const char *group, const char *name) {
    static sl_strings lines;
    if (!lines.count) {
        const char *path = sl_pool_keep(&memo, sl_own_path("lib/speedlab/toolchain"));
        lines = sl_split_at(&memo, sl_pool_keep(&memo, sl_read_if_present(path)), "\n");
    }
    size_t length = strlen(group) + strlen(name);
    SL_FOR_STRING (line, lines)
        if (sl_starts_with(line, group) && sl_starts_with(line + strlen(group), name) &&
            strcspn(line, " ") == length)
            return line + length + (line[length] == ' ');
    return NULL;
}

sl_tool sl_language_of(const char *path) {
    const char *ending = strrchr(path, '.');
    for (sl_tool language = SL_C; ending && language < SL_AR; language++)
        if (sl_in_list(ending, TOOLS[language].endings))
            return language;
    return SL_NO_LANGUAGE;
}

bool sl_is_compiled(sl_tool language) {
    return language < SL_PREBUILT;
}

const char *sl_language_feature(sl_tool language) {
    return TOOLS[language].feature;
}

static const char *version_of(sl_strings words, const char *folder) {
    static sl_values known;
    SL_LOCAL_POOL(pool);
    const char *command = sl_strings_join(pool, words, "\n", "\n");
    if (!sl_values_get(known, command).type) {
        sl_program program = {.folder = folder};
        sl_strings_append(pool, &program.words, words);
        sl_strings_add(pool, &program.words, "--version");
        sl_process_result ran = sl_process_run(&memo, program);
        sl_values_set(&memo, &known, command,
                      ran.succeeded ? sl_text_value(ran.output) : sl_flag_value(false));
    }
    return sl_values_text(known, command);
}

static sl_compiler compiler_in(const sl_toolchain *chosen, sl_tool tool) {
    return chosen && tool >= SL_C && tool <= SL_FORTRAN ? chosen->compilers[tool - SL_C] : (sl_compiler){0};
}

static const char *usual_command(sl_pool *pool, sl_tool tool) {
    const char *chosen = getenv(TOOLS[tool].variable), *ours = recorded(TOOLS[tool].variable, "");
    if (chosen && chosen[strspn(chosen, " \t")])
        return chosen;
    // A package may have been built with a compiler that this machine knows by its usual name only.
    return ours && !sl_same(ours, TOOLS[tool].usual) && version_of(sl_split_words(pool, ours), "/")
               ? ours
               : TOOLS[tool].usual;
}

sl_strings sl_tool_command(sl_pool *pool, const sl_toolchain *chosen, sl_tool tool) {
    if (tool == SL_PYTHON)
        return sl_python_command(pool);
    sl_strings command = {0};
    sl_strings_append(pool, &command, compiler_in(chosen, tool).command);
    return command.count ? command : sl_split_words(pool, usual_command(pool, tool));
}

const char *sl_tool_version(const sl_toolchain *chosen, sl_tool tool) {
    SL_LOCAL_POOL(pool);
    const char *folder = tool == SL_PYTHON ? NULL : "/"; // pyenv picks an interpreter by the workers' folder
    return tool == SL_PREBUILT ? NULL : version_of(sl_tool_command(pool, chosen, tool), folder);
}

const char *sl_show_compiler(sl_pool *pool, const sl_toolchain *chosen, sl_tool tool) {
    const char *version = sl_tool_version(chosen, tool);
    if (!version)
        return NULL;
    // nvcc has its number after "release", and NVIDIA's other compilers begin with an empty line.
    version = sl_or(tool == SL_CUDA_C ? strstr(version, "release") : NULL, version + strspn(version, "\n"));
    return sl_pool_format(pool, "%.*s", (int)strcspn(version, "\n"), version);
}

sl_fault sl_check_tool(sl_pool *pool, const sl_toolchain *chosen, sl_tool tool, sl_strings features) {
    SL_FOR_STRING (name, features) {
        if (recorded("missing.", name))
            return SL_SKIP(pool, "speedlab was %s", recorded("missing.", name));
        if (!recorded("libs.", name))
            return (sl_fault){
                sl_pool_format(pool, "`// needs: %s` is not known; name that library under \"libs\"", name)};
    }
    const char *version = sl_tool_version(chosen, tool);
    if (tool == SL_PYTHON && version &&
        !(sl_starts_with(version, "Python") && strverscmp(version, OLDEST_PYTHON) >= 0))
        return SL_SKIP(pool, "%s is not %s or later; name such an interpreter in PYTHON",
                       sl_python_command(pool).at[0], OLDEST_PYTHON);
    if (tool == SL_PREBUILT || version)
        return (sl_fault){0};
    if (compiler_in(chosen, tool).command.count)
        return SL_SKIP(pool, "%s cannot be run; install it, or correct the toolchain",
                       sl_strings_join(pool, compiler_in(chosen, tool).command, " ", " "));
    return SL_SKIP(pool, "%s cannot be run; install %s, or name the %s in %s",
                   sl_tool_command(pool, NULL, tool).at[0], TOOLS[tool].package,
                   tool == SL_PYTHON ? "interpreter" : "compiler", TOOLS[tool].variable);
}

static void add_recorded(sl_pool *pool, sl_strings *command, const char *group, const char *name) {
    sl_strings_append(pool, command, sl_split_words(pool, recorded(group, name)));
}

static bool is_meant_for(const char *flag, sl_tool language) {
    if (!sl_starts_with(flag, "-std="))
        return language == SL_CUDA_C || !sl_starts_with_any(flag, NVCC_FLAGS);
    if (strstr(flag, "++"))
        return language == SL_CXX || language == SL_CUDA_C;
    return language == (sl_starts_with(flag, "-std=f") ? SL_FORTRAN : SL_C);
}

// One list serves a spec's C, CUDA and Fortran files, and nvcc hands the host's flags on only when told to.
static void add_suitable(sl_pool *pool, sl_strings *command, sl_tool language, sl_strings flags) {
    for (size_t i = 0; i < flags.count; i++) {
        const char *flag = flags.at[i];
        const char *value =
            i + 1 < flags.count && sl_in_list(flag, NVCC_FLAGS_WITH_A_VALUE) ? flags.at[++i] : NULL;
        bool for_host = language == SL_CUDA_C && !sl_starts_with_any(flag, NVCC_FLAGS) &&
                        sl_starts_with_any(flag, "-f,-m,-W,-pthread,-Ofast,-pedantic");
        if (is_meant_for(flag, language))
            SL_APPEND(pool, command, for_host ? "-Xcompiler" : NULL, flag, value);
    }
}

// One after -Xptxas or -Xcompiler is another tool's.
static bool sets_level(sl_strings flags, size_t i) {
    return sl_starts_with(flags.at[i], "-O") && (i == 0 || !sl_starts_with(flags.at[i - 1], "-X"));
}

// Flags after a compiler's name would otherwise stand before ours, and lose to them.
static sl_strings users_flags(sl_pool *pool, const sl_toolchain *chosen, sl_tool tool, sl_strings cflags) {
    sl_strings flags = {0};
    sl_strings_append(pool, &flags, cflags);
    sl_strings_append(pool, &flags, compiler_in(chosen, tool).flags);
    return flags;
}

void sl_add_compile_flags(sl_pool *pool, sl_strings *command, const sl_toolchain *chosen, sl_tool language,
                          sl_strings features, sl_strings cflags) {
    cflags = users_flags(pool, chosen, language, cflags);
    // Our -mavx2 would prevail over a -march, in whatever order they stood.
    bool has_target = chosen && SL_ANY(flag, cflags, sl_starts_with_any(*flag, TARGET_FLAGS));
    sl_strings_append(pool, command, sl_split_words(pool, TOOLS[language].flags));
    // nvcc complains of a second level of optimisation.
    bool drops_level = language == SL_CUDA_C && SL_ANY(flag, cflags,
                                                       sets_level(cflags, (size_t)(flag - cflags.at)) &&
                                                           isdigit((unsigned char)(*flag)[2]));
    SL_FOR_STRING (flag, sl_split_words(pool, recorded("flags.", language == SL_CUDA_C ? "device" : "host")))
        if (language != SL_FORTRAN && !(drops_level && sl_starts_with(flag, "-O")))
            sl_strings_add(pool, command, flag);
    if (language != SL_CUDA_C && !has_target)
        add_recorded(pool, command, "vectors.", sl_vector_level());
    else if (language == SL_CUDA_C && !SL_ANY(flag, cflags, sl_starts_with_any(*flag, ARCHITECTURE_FLAGS)))
        add_recorded(pool, command, "code.",
                     sl_strings_have(features, "hopper") ? "hopper" : TOOLS[language].feature);
    sl_strings of_features = {0};
    SL_FOR_STRING (feature, features)
        if (!sl_same(feature, TOOLS[language].feature))
            add_recorded(pool, &of_features, "cflags.", feature);
    add_suitable(pool, command, language, of_features);
    add_suitable(pool, command, language, cflags);
}

void sl_turn_off_lto(sl_pool *pool, sl_strings *command, sl_tool language) {
    if (SL_ANY(flag, *command, sl_starts_with_any(*flag, "-flto,-Xcompiler=-flto")))
        add_suitable(pool, command, language, SL_STRINGS("-fno-lto"));
}

void sl_add_link_flags(sl_pool *pool, sl_strings *command, const sl_toolchain *chosen, sl_tool linker,
                       sl_strings features, sl_strings cflags) {
    add_recorded(pool, command, "flags.", "link");
    // As in make, a toolchain's link gets all its flags: with -flto it compiles, and any may bring a runtime.
    if (chosen)
        add_suitable(pool, command, linker, users_flags(pool, chosen, linker, cflags));
    SL_FOR_STRING (flag, chosen ? (sl_strings){0} : cflags)
        if (sl_starts_with_any(flag, "-fopenmp,-fopenacc,-flto,-fsanitize,-pthread"))
            sl_strings_add(pool, command, flag);
    const char *folder = sl_pool_keep(pool, sl_own_path("lib/speedlab"));
    SL_FOR_STRING (feature, features) {
        const char *backend = sl_pool_format(pool, "%s/libspeedlab-%s.so", folder, feature);
        sl_strings_add(pool, command, sl_exists(backend) ? backend : NULL);
        add_recorded(pool, command, "libs.", feature);
    }
    // A worker that is Python has no search path that leads to our libraries.
    SL_APPEND(pool, command, sl_path_in(pool, folder, "libspeedlab.so"), "-lm", "-Xlinker", "-rpath",
              "-Xlinker", folder);
}

const char *sl_show_flags(sl_pool *pool, sl_strings command) {
    static const char *const searches = "-I,-isystem,-idirafter,-iquote";
    size_t first = 1, last_level = 0;
    while (first < command.count && *command.at[first] != '-') // as in CC="ccache gcc"
        first++;
    for (size_t i = first; i < command.count; i++)
        last_level = sets_level(command, i) ? i : last_level;
    sl_strings shown = {0};
    for (size_t i = first; i < command.count; i++)
        if (sl_starts_with_any(command.at[i], searches))
            i += sl_in_list(command.at[i], searches);
        else if (i == last_level || !sets_level(command, i))
            sl_strings_add(pool, &shown, command.at[i]);
    return sl_strings_join(pool, shown, " ", " ");
}
