// What an example of calling the library takes for granted.
#include <stdio.h>
#include <tercet.h>

const char *read_file(void *user, const char *path, size_t *length) {
    static char text[1 << 16];
    FILE *file = fopen(path, "rb");
    if (!file) return NULL;
    *length = fread(text, 1, sizeof text, file);
    fclose(file);
    return text;
}

int main(void) {
    // EXAMPLE
}
