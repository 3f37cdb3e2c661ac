// Put before each file of cli/ in the WebAssembly build, where the command is a function that JavaScript calls.
#define main command_main
#define _WASI_EMULATED_GETPID

int command_main(int count, char **words);
char *realpath(const char *path, char *resolved);
