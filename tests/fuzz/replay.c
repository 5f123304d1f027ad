/* Stands in for libFuzzer in ordinary builds: runs a fuzzer once on each file named. */
#include "sys/error.h"
#include "sys/file.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
__attribute__((weak)) int LLVMFuzzerInitialize(int *argc, char ***argv);

int main(int argc, char **argv)
{
    if (LLVMFuzzerInitialize)
        LLVMFuzzerInitialize(&argc, &argv);
    for (int i = 1; i < argc; i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(GString) input = file_read(argv[i], 64 * MEGABYTE, &error);
        if (!input)
            die(EXIT_UNUSABLE, "%s", error->message);
        /* A copy of the exact size lets AddressSanitizer see a read past the end. */
        g_autofree uint8_t *exact = g_memdup2(input->str, MAX(input->len, 1));
        LLVMFuzzerTestOneInput(exact, input->len);
    }
    return 0;
}
