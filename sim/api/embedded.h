/* Text files that the build compiles in: machine files, kernel sources and their listings. */
#ifndef WG_API_EMBEDDED_H
#define WG_API_EMBEDDED_H

typedef struct {
    const char *path; /* from the repository's root */
    const char *text;
} WgEmbeddedFile;

/* Ends with a NULL path. */
extern const WgEmbeddedFile wg_embedded_files[];

/* The text of that file, or NULL. */
const char *wg_embedded_text(const char *path);

#endif
