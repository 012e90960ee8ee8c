/* The least any summary can cost: list DIR, then open, read and close each file, split over the
 * MPI ranks, with no parsing. Start-up and shut-down of MPI are part of the floor, except with
 * --alone, which like parprofsum without a launcher does not initialise MPI.
 *
 *     mpirun -n 2 read-floor DIR
 *     read-floor --alone DIR
 */
#include <dirent.h>
#include <fcntl.h>
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static _Noreturn void fail(const char *name)
{
    perror(name);
    exit(EXIT_FAILURE);
}

static long read_file(DIR *directory, const char *name)
{
    static char buffer[1 << 18];
    long bytes = 0;
    ssize_t got = 0;

    int file = openat(dirfd(directory), name, O_RDONLY);
    if (file < 0)
        fail(name);
    while ((got = read(file, buffer, sizeof buffer)) > 0)
        bytes += got;
    if (got < 0)
        fail(name);
    close(file);
    return bytes;
}

static long read_share(const char *path, int rank, int ranks)
{
    long bytes = 0;
    long index = 0;

    DIR *directory = opendir(path);
    if (!directory)
        fail(path);
    for (struct dirent *entry; (entry = readdir(directory));) {
        if (entry->d_name[0] != '.' && index++ % ranks == rank)
            bytes += read_file(directory, entry->d_name);
    }
    closedir(directory);
    return bytes;
}

int main(int argc, char **argv)
{
    bool alone = argc == 3 && strcmp(argv[1], "--alone") == 0;
    int rank = 0;
    int ranks = 1;
    long total = 0;

    if (!alone && argc != 2) {
        fputs("usage: read-floor [--alone] DIR\n", stderr);
        return 2;
    }
    if (alone) {
        total = read_share(argv[2], rank, ranks);
    } else {
        MPI_Init(&argc, &argv);
        MPI_Comm_rank(MPI_COMM_WORLD, &rank);
        MPI_Comm_size(MPI_COMM_WORLD, &ranks);
        long bytes = read_share(argv[1], rank, ranks);
        MPI_Reduce(&bytes, &total, 1, MPI_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
        MPI_Finalize();
    }
    if (rank == 0)
        printf("%ld bytes\n", total);
    return 0;
}
