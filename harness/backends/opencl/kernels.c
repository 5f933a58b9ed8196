// Builds OpenCL programs, and finds their kernels.
#include "backends/opencl/device.h"
#include "base/memory.h"
#include "system/files.h"

static const char *const PRELUDE =
    "#define SL_GRID_STRIDE_ALONG(axis, index, count) "
    "for (long index = get_global_id(axis); index < (count); index += get_global_size(axis))\n"
    "#define SL_GRID_STRIDE(index, count) SL_GRID_STRIDE_ALONG(0, index, count)\n"
    "#define SL_GRID_STRIDE_Y(index, count) SL_GRID_STRIDE_ALONG(1, index, count)\n";

// Programs and files last as long as the worker, so the cases of a sweep share one build.
typedef struct {
    const char *source;
    sl_type real;
    cl_device_id device;
    cl_kernel *kernels;
    sl_strings names; // of those
} built_program;

// A module is built for one set of defines, so the address of its path stands for those too.
typedef struct {
    const char *beside, *path, *source;
} known_file;

static SL_LIST(built_program) programs;
static SL_LIST(known_file) files;
static sl_pool lasting;

const char *sl_opencl_file(const sl_call *call, const char *beside, const char *path) {
    SL_FOR_EACH (each, files)
        if (each->beside == beside && each->path == path)
            return each->source;
    SL_LOCAL_POOL(pool);
    sl_error error;
    const char *text = sl_read_with_includes(pool,
                                             sl_path_in(pool, sl_pool_keep(pool, sl_folder_of(beside)), path),
                                             &(sl_strings){0}, &error),
               *defines = "";
    if (!text) {
        sl_fail(call, "%s", error.text);
        return "";
    }
    SL_FOR_EACH (setting, call->job->subject.settings)
        if (setting->origin == SL_FROM_DEFINES)
            sl_extend(pool, &defines, "", "#define %s %s\n", setting->name,
                      sl_show_value(pool, setting->value));
    const char *source = sl_pool_format(
        &lasting, "%s%s%s", sl_case_is_f64(&call->job->subject) ? "#define SL_F64 1\n" : "", defines, text);
    *SL_ADD(&lasting, &files) = (known_file){beside, path, source};
    return source;
}

static void explain_build(const sl_call *call, cl_program program, const char *text) {
    cl_device_id device = sl_opencl_current()->id;
    size_t length = 0;
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &length);
    SL_AUTO char *log = sl_allocate(length + 1, 1);
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, length, log, NULL);
    SL_LOCAL_POOL(pool);
    sl_fail(call, "the kernel does not compile: %s", sl_follow_line_marks(pool, log, text));
}

static bool list_kernels(const sl_call *call, cl_program program, built_program *built) {
    cl_uint count = 0;
    clCreateKernelsInProgram(program, 0, NULL, &count);
    built->kernels = sl_pool_array(&lasting, count + 1, sizeof(cl_kernel));
    if (count && !sl_opencl_ok(call, clCreateKernelsInProgram(program, count, built->kernels, NULL),
                               "making the kernels"))
        return false;
    for (cl_uint i = 0; i < count; i++) {
        char name[256] = "";
        clGetKernelInfo(built->kernels[i], CL_KERNEL_FUNCTION_NAME, sizeof name - 1, name, NULL);
        sl_strings_add(&lasting, &built->names, name);
    }
    return true;
}

static bool build(const sl_call *call, built_program *built, const char *options) {
    const sl_opencl_device *device = sl_opencl_current();
    const char *real = built->real == SL_FLOAT64
                           ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\ntypedef double sl_real;\n"
                           : "typedef float sl_real;\n";
    SL_AUTO char *text = sl_format("%s%s%s", real, PRELUDE, built->source);
    cl_int status;
    cl_program program = clCreateProgramWithSource(device->context, 1, &(const char *){text}, NULL, &status);
    if (!sl_opencl_ok(call, status, "reading the kernel"))
        return false;
    bool compiles = clBuildProgram(program, 1, &device->id, options, NULL, NULL) == CL_SUCCESS;
    if (!compiles)
        explain_build(call, program, text);
    bool listed = compiles && list_kernels(call, program, built);
    clReleaseProgram(program);
    return listed;
}

static const built_program *program_for(const sl_call *call, const char *source, sl_type real,
                                        const char *options) {
    built_program built = {source, real, sl_opencl_current()->id};
    SL_FOR_EACH (each, programs)
        if (each->source == source && each->real == real && each->device == built.device)
            return each;
    // A long first call is kept as a sample, and must not pass for long because of the compiler.
    if (call->first)
        sl_opencl_enter_driver();
    bool is_built = !sl_failed(call) && build(call, &built, options);
    if (call->first)
        sl_opencl_leave_driver();
    if (!is_built)
        return NULL;
    *SL_ADD(&lasting, &programs) = built;
    return &programs.at[programs.count - 1];
}

static cl_kernel kernel_in(const sl_call *call, const built_program *program, const char *name) {
    if (!program)
        return NULL;
    for (size_t i = 0; i < program->names.count; i++)
        if (name ? sl_same(name, program->names.at[i]) : program->names.count == 1)
            return program->kernels[i];
    SL_LOCAL_POOL(pool);
    const char *names = program->names.count ? sl_prose_list(pool, program->names) : "none";
    if (name)
        sl_fail(call, "the source has no kernel %s; it has %s", name, names);
    else if (program->names.count)
        sl_fail(
            call,
            "the source has the kernels %s; say which to run, with SL_OPENCL_LAUNCH_NAMED or, in a .cl file, "
            "#pragma speedlab launch(KERNEL)",
            names);
    else
        sl_fail(call, "the source has no kernel");
    return NULL;
}

cl_kernel sl_opencl_kernel(const sl_call *call, const char *source, sl_type real) {
    return kernel_in(call, program_for(call, source, real, ""), NULL);
}

cl_kernel sl_opencl_kernel_named(const sl_call *call, const char *source, const char *name, sl_type real) {
    return kernel_in(call, program_for(call, source, real, "-cl-kernel-arg-info"), name);
}
