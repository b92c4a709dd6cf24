/* Marks what the shared library exports. In the static libraries it is empty, so that a program or
 * plug-in that links them exports nothing of escpipe. */
#ifndef ESCPIPE_EXPORT_H
#define ESCPIPE_EXPORT_H

#if !defined(ESCPIPE_BUILDING_SHARED)
#define ESCPIPE_EXPORT
#elif defined(_WIN32)
#define ESCPIPE_EXPORT __declspec(dllexport)
#else
#define ESCPIPE_EXPORT __attribute__((visibility("default")))
#endif

/* The inline namespace of the C++ interface. It is renamed whenever a layout changes, so that a
 * program built against older headers fails to load. */
#define ESCPIPE_ABI v3

#endif
