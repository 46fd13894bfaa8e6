/* Tables of one size, in the host's large pages. A run that writes much memory makes thousands, and
 * small pages for them would cost more than all of its checks. */
#ifndef WG_CHECK_TABLE_POOL_H
#define WG_CHECK_TABLE_POOL_H

#include <stddef.h>
#include <stdint.h>

enum { WG_POOLED_TABLE_BYTES = 64 << 10 };

/* Zeroed, it is empty. */
typedef struct {
    uint8_t **chunks;
    size_t chunk_count, dealt_count; /* the second is of tables */
    void *returned;                  /* a list, linked through their first bytes */
} WgTablePool;

/* A zeroed table; NULL if memory ran out. */
void *wg_table_pool_take(WgTablePool *pool);
void wg_table_pool_return(WgTablePool *pool, void *table);
void wg_table_pool_free(WgTablePool *pool);

#endif
