// Files and folders. The caller frees every string and list that is returned.
#ifndef SL_SYSTEM_FILES_H
#define SL_SYSTEM_FILES_H

#include "base/error.h"
#include "base/strings.h"

bool sl_exists(const char *path);
bool sl_is_folder(const char *path);
char *sl_path_from(const char *folder, const char *path); // an absolute `path` stays as it is
const char *sl_path_in(sl_pool *pool, const char *folder, const char *path); // the same, in a pool
const char *sl_absolute_path(sl_pool *pool, const char *path); // as it is, if that does not exist
char *sl_folder_of(const char *path);
char *sl_stem_of(const char *path); // without its folder and its last ending

// A path in the tree that this program runs from, built or installed: sl_own_path("share/speedlab/plots").
char *sl_own_path(const char *relative);
// $XDG_CACHE_HOME/speedlab, which is made if need be; or NULL.
const char *sl_cache_folder(sl_pool *pool, sl_error *error);
void sl_remove_unused(sl_pool *pool, const char *folder); // from that folder, once in a process
// Where a program is on PATH, or NULL.
char *sl_find_program(const char *name);

// The whole file with a NUL after it, or NULL. A file over `limit` bytes is refused.
char *sl_read_file(const char *path, size_t limit, size_t *length, sl_error *error);
// The same for a file whose absence is an answer, such as one in /proc: NULL if it cannot be read.
char *sl_read_if_present(const char *path);
// includes.c. A source's text with each `#include "FILE"` that is found from its folder put in place, and
// with #line marks; or NULL. Adds all that it reads to `files`.
const char *sl_read_with_includes(sl_pool *pool, const char *path, sl_strings *files, sl_error *error);
// For a compiler that ignores those marks: its log of `text`, with each "<kernel>:LINE:" made "FILE:LINE:".
const char *sl_follow_line_marks(sl_pool *pool, const char *log, const char *text);
// Writes beside the target and renames, so a reader or a crash never sees half a file.
bool sl_write_file(const char *path, const void *bytes, size_t length, sl_error *error);
bool sl_write_all(int descriptor, const void *bytes, size_t length);
// Folds a file's bytes into a hash. A file that cannot be read leaves the hash as it is.
uint64_t sl_hash_file(uint64_t start, const char *path);

bool sl_make_folders(const char *path, sl_error *error);
void sl_remove_tree(const char *path);
// The names in a folder, sorted, without hidden ones; empty if it cannot be read.
sl_strings sl_names_in(sl_pool *pool, const char *folder);

#endif
