#include "sim/check/table_pool.h"

#include "sim/api/large_pages.h"

#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = WG_LARGE_PAGE_BYTES, CHUNK_TABLES = CHUNK_BYTES / WG_POOLED_TABLE_BYTES };

static bool add_chunk(WgTablePool *pool) {
    uint8_t **chunks = (uint8_t **)wg_grow((void *)pool->chunks, pool->chunk_count, sizeof *chunks);
    pool->chunks = chunks != NULL ? chunks : pool->chunks;
    uint8_t *chunk = chunks != NULL ? wg_large_map(CHUNK_BYTES) : NULL;
    if (chunk == NULL) {
        return false;
    }
    if (pool->chunk_count > 0) { /* a small run touches little of the first */
        wg_large_expect_use(chunk, CHUNK_BYTES);
    }
    chunks[pool->chunk_count++] = chunk;
    return true;
}

void *wg_table_pool_take(WgTablePool *pool) {
    void *table = pool->returned;
    if (table != NULL) {
        memcpy((void *)&pool->returned, table, sizeof pool->returned);
        return memset(table, 0, WG_POOLED_TABLE_BYTES);
    }
    if (pool->dealt_count == pool->chunk_count * CHUNK_TABLES && !add_chunk(pool)) {
        return NULL;
    }
    return pool->chunks[pool->chunk_count - 1] +
           pool->dealt_count++ % CHUNK_TABLES * WG_POOLED_TABLE_BYTES;
}

void wg_table_pool_return(WgTablePool *pool, void *table) {
    if (table != NULL) {
        memcpy(table, (const void *)&pool->returned, sizeof pool->returned);
        pool->returned = table;
    }
}

void wg_table_pool_free(WgTablePool *pool) {
    for (size_t i = 0; i < pool->chunk_count; i++) {
        wg_host_unmap(pool->chunks[i], CHUNK_BYTES);
    }
    free((void *)pool->chunks);
    *pool = (WgTablePool){0};
}
