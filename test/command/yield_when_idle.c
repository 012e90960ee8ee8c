/* Preloaded, this makes a waiting rank of MPICH give up its core. MPICH 4 has no setting for that,
 * so with more ranks than cores each message would wait for the end of a time slice. It works
 * where MPICH polls through UCX, and is never called elsewhere. */
#include <dlfcn.h>
#include <sched.h>

unsigned ucp_worker_progress(void *worker);

unsigned ucp_worker_progress(void *worker)
{
    static unsigned (*real)(void *);

    if (!real)
        *(void **)&real = dlsym(RTLD_NEXT, "ucp_worker_progress");

    unsigned events = real(worker);

    if (events == 0)
        sched_yield();
    return events;
}
