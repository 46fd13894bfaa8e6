#include "gpu/driver/gpc_map.h"
#include "tests/support/suite.h"

START_TEST(overlapping_clusters_join_and_pairs_stay_unknown) {
    WgGpcMap map;
    wg_gpc_map_init(&map, 12);
    wg_gpc_map_join(&map, (const uint32_t[]){7, 3, 2}, 3);
    wg_gpc_map_join(&map, (const uint32_t[]){9, 8, 4}, 3);
    wg_gpc_map_join(&map, (const uint32_t[]){10, 11}, 2);
    wg_gpc_map_join(&map, (const uint32_t[]){1, 0, 1}, 3);
    wg_gpc_map_join(&map, (const uint32_t[]){8, 1, 4000}, 3);

    enum { LONE = WG_GPC_UNKNOWN };
    const uint8_t expected[] = {0, 0, 1, 1, 0, LONE, LONE, 1, 0, 0, LONE, LONE};
    const WgTopology topology = wg_gpc_map_topology(&map);
    ck_assert_uint_eq(topology.sm_count, 12);
    ck_assert_uint_eq(topology.gpc_count, 2);
    ck_assert_mem_eq(topology.gpc_of_sm, expected, sizeof expected);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, overlapping_clusters_join_and_pairs_stay_unknown);
}
