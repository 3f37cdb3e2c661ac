// The system calls of POSIX and of Windows. The npm package has a third set, for Node.
#define _XOPEN_SOURCE 700
#define _DARWIN_C_SOURCE
#define _DEFAULT_SOURCE
#define _FILE_OFFSET_BITS 64
#include "system.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utime.h>

enum { READ_STEP = 64 << 10 };

static int error_if(int failed) {
    return failed ? errno : 0;
}

#ifdef _WIN32 // ---- Windows. cmake/windows.manifest makes the paths of these calls UTF-8.

#include <windows.h>

#define SEPARATORS "/\\"

void system_start(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) _setmode(stream, O_BINARY);
    SetConsoleOutputCP(CP_UTF8);
    HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode;
    if (GetConsoleMode(console, &mode)) SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

static HANDLE open_to_inspect(const char *path, DWORD flags) {
    return CreateFileA(path, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL, OPEN_EXISTING,
                       FILE_FLAG_BACKUP_SEMANTICS | flags, NULL);
}

static uint64_t wide(DWORD high, DWORD low) {
    return (uint64_t)high << 32 | low;
}

static int last_error(void) {
    DWORD error = GetLastError();
    return error == ERROR_FILE_NOT_FOUND || error == ERROR_PATH_NOT_FOUND ? ENOENT : EACCES;
}

static FileState state_of(const char *path, bool follows_links) {
    HANDLE file = open_to_inspect(path, follows_links ? 0 : FILE_FLAG_OPEN_REPARSE_POINT);
    if (file == INVALID_HANDLE_VALUE) return (FileState){FILE_MISSING, last_error()};
    BY_HANDLE_FILE_INFORMATION about;
    bool is_on_disk = GetFileType(file) == FILE_TYPE_DISK && GetFileInformationByHandle(file, &about);
    CloseHandle(file);
    if (!is_on_disk) return (FileState){.kind = FILE_SPECIAL};
    bool is_link = !follows_links && about.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT;
    return (FileState){
        .kind = is_link                                             ? FILE_LINK
                : about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? FILE_FOLDER
                                                                    : FILE_PLAIN,
        .device = about.dwVolumeSerialNumber,
        .inode = wide(about.nFileIndexHigh, about.nFileIndexLow),
        .size = wide(about.nFileSizeHigh, about.nFileSizeLow),
        .modified = wide(about.ftLastWriteTime.dwHighDateTime, about.ftLastWriteTime.dwLowDateTime),
    };
}

// The system's answer is `\\?\C:\…`. A file on the network has no drive, and goes by the path that it was given.
char *real_path_of(const char *path) {
    HANDLE file = open_to_inspect(path, 0);
    if (file == INVALID_HANDLE_VALUE) return NULL;
    char answer[4 * MAX_PATH];
    DWORD length = GetFinalPathNameByHandleA(file, answer, sizeof answer, 0);
    CloseHandle(file);
    if (length < 7 || length >= sizeof answer || answer[5] != ':') return NULL;
    for (char *slash = answer; (slash = strchr(slash, '\\'));) *slash = '/';
    return join(answer + 4, "", "");
}

int replace_file(const char *path, const char *replacement) {
    return MoveFileExA(replacement, path, MOVEFILE_REPLACE_EXISTING) ? 0 : last_error();
}

int make_folder(const char *path) {
    return error_if(mkdir(path));
}

uint64_t milliseconds_now(void) {
    return GetTickCount64();
}

void sleep_milliseconds(unsigned milliseconds) {
    Sleep(milliseconds);
}

#else // ---- POSIX

#include <signal.h>
#include <sys/mman.h>
#include <time.h>

#define SEPARATORS "/"
#define O_BINARY 0
#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

#if defined __GLIBC__ && defined MADV_HUGEPAGE
#include <malloc.h>

enum { HUGE_PAGE = 2 << 20, HEAP_RESERVE = 512 << 20 };

// Page faults would be a third of a build's time, and a huge page costs what 60 small ones do. So all threads share
// one heap that never shrinks, and a block is cut down to leave the heap's free end at the start of huge pages.
static void use_huge_pages(void) {
    static char *volatile filler;
    if (!mallopt(M_MMAP_MAX, 0) || !mallopt(M_ARENA_MAX, 1) || !mallopt(M_TRIM_THRESHOLD, -1)) return;
    char *block = malloc(HEAP_RESERVE);
    if (!block) return;
    size_t gap = HUGE_PAGE - (uintptr_t)block % HUGE_PAGE;
    madvise(block + gap, HEAP_RESERVE - HUGE_PAGE, MADV_HUGEPAGE);
    filler = realloc(block, gap);
    (void)filler;
}
#else
static void use_huge_pages(void) {}
#endif

void system_start(void) {
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    use_huge_pages();
}

static uint64_t nanoseconds(struct timespec time) {
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

static FileKind kind_of(mode_t mode) {
    if (S_ISREG(mode)) return FILE_PLAIN;
    return S_ISDIR(mode) ? FILE_FOLDER : S_ISLNK(mode) ? FILE_LINK : FILE_SPECIAL;
}

static FileState state_of(const char *path, bool follows_links) {
    struct stat status;
    if (follows_links ? stat(path, &status) : lstat(path, &status)) return (FileState){FILE_MISSING, errno};
    return (FileState){
        .kind = kind_of(status.st_mode),
        .device = (uint64_t)status.st_dev,
        .inode = status.st_ino,
        .size = (uint64_t)status.st_size,
        .modified = nanoseconds(status.st_mtim) + nanoseconds(status.st_ctim),
    };
}

char *real_path_of(const char *path) {
    return realpath(path, NULL);
}

int replace_file(const char *path, const char *replacement) {
    struct stat old;
    if (!stat(path, &old)) chmod(replacement, old.st_mode & 0777); // some file systems have none
    return error_if(rename(replacement, path));
}

int make_folder(const char *path) {
    return error_if(mkdir(path, 0777));
}

uint64_t milliseconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return nanoseconds(now) / 1000000;
}

void sleep_milliseconds(unsigned milliseconds) {
    nanosleep(&(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000L}, NULL);
}

#endif // ---- Both

FileState file_state(const char *path) {
    return state_of(path, true);
}

FileState entry_state(const char *path) {
    return state_of(path, false);
}

static int read_all(int file, size_t limit, Bytes *into) {
    while (into->length <= limit) {
        if (into->length + 1 >= into->capacity) bytes_reserve(into, READ_STEP);
        size_t room = into->capacity - into->length - 1, wanted = limit + 1 - into->length;
        ssize_t count = read(file, into->data + into->length, (unsigned)(room < wanted ? room : wanted));
        if (count < 0 && errno != EINTR) return errno;
        if (count > 0) into->length += (size_t)count;
        into->data[into->length] = '\0';
        if (!count) break;
    }
    return 0;
}

int read_file(const char *path, size_t limit, Bytes *into) {
    if (!path) return read_all(STDIN_FILENO, limit, into);
    int file = open(path, O_RDONLY | O_BINARY);
    if (file < 0) return errno;
    int error = read_all(file, limit, into);
    close(file);
    return error;
}

static int open_and_write(const char *path, int flags, const char *data, size_t length) {
    int file = open(path, O_WRONLY | O_BINARY | flags, 0666), error = error_if(file < 0);
    if (error) return error;
    while (length && !error) {
        ssize_t count = write(file, data, (unsigned)length);
        if (count < 0 && errno != EINTR) error = errno;
        if (count > 0) data += count, length -= (size_t)count;
    }
    return close(file) && !error ? errno : error;
}

int create_file(const char *path, const char *data, size_t length) {
    return open_and_write(path, O_CREAT | O_EXCL, data, length);
}

int write_in_place(const char *path, const char *data, size_t length) {
    return open_and_write(path, O_CREAT, data, length);
}

int touch_file(const char *path) {
    return error_if(utime(path, NULL));
}

void remove_file(const char *path) {
    unlink(path);
}

const char *file_name_of(const char *path) {
    for (const char *slash; (slash = strpbrk(path, SEPARATORS));) path = slash + 1;
    return path;
}

bool is_terminal(FILE *stream) {
    return isatty(fileno(stream));
}

unsigned long process_number(void) {
    return (unsigned long)getpid();
}
