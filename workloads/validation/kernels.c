#include "workloads/validation/suite.h"

// clang-format off
#define N(value) {WG_SUITE_NUMBER, value, 0}
#define FLOATS(count) {WG_SUITE_FLOATS, count, 0}
#define DOUBLES(count) {WG_SUITE_DOUBLES, 2 * (count), 0}
#define HALVES(count) {WG_SUITE_HALVES, (count) / 2, 0}
#define WORDS(count) {WG_SUITE_WORDS, count, 0}
#define BELOW(bound, count) {WG_SUITE_WORDS, count, bound}
#define RISING(step, count) {WG_SUITE_RISING, count, step}
#define ZEROS(count) {WG_SUITE_ZEROS, count, 0}
#define OUT(count) {WG_SUITE_UNWRITTEN, count, 0}
#define LINE(blocks, threads) {blocks, 1, 1}, {threads, 1, 1}
#define PLANE(width, height, x, y) {(width) / (x), (height) / (y), 1}, {x, y, 1}
#define TILES(across, down, x, y) {across, down, 1}, {x, y, 1}
#define KERNEL(name, shape, ...) {FILE_NAME, #name, shape, {__VA_ARGS__}, false, BATCH}
#define UNORDERED(name, shape, ...) {FILE_NAME, #name, shape, {__VA_ARGS__}, true, BATCH}

enum { K = 1024, M = K * K };

const WgSuiteKernel wg_suite_kernels[] = {
#define BATCH 1
#define FILE_NAME "grids"
    KERNEL(heat_2d, PLANE(1024, 1024, 16, 16), FLOATS(M), N(1024), N(1024), OUT(M)),
    KERNEL(laplace_3d, PLANE(256, 256, 32, 8), FLOATS(2 * M), N(256), N(32), OUT(2 * M)),
    KERNEL(wave_fp64, PLANE(512, 512, 32, 4), DOUBLES(256 * K), DOUBLES(256 * K), N(512), OUT(512 * K)),
    KERNEL(convolve_5x5, PLANE(512, 512, 16, 16), FLOATS(256 * K), FLOATS(25), N(512), OUT(256 * K)),
    KERNEL(fir_filter, LINE(1024, 256), FLOATS(257 * K), FLOATS(48), N(48), OUT(256 * K)),
    KERNEL(sobel_bytes, PLANE(768, 768, 32, 8), WORDS(144 * K), N(768), OUT(144 * K)),
    KERNEL(rgb_to_grey, LINE(8100, 256), WORDS(8100 * 192), OUT(8100 * 64)),
    KERNEL(rotate_image, PLANE(1024, 1024, 32, 8), FLOATS(M), N(1024), OUT(M)),
    KERNEL(game_of_life, PLANE(32 * 40, 32, 32, 32), WORDS(40 * K), N(40), OUT(40 * K)),
    KERNEL(median_3x3, PLANE(640, 640, 16, 8), FLOATS(400 * K), N(640), OUT(400 * K)),
#undef FILE_NAME
#define FILE_NAME "irregular"
    KERNEL(spmv_rows, LINE(256, 256), RISING(32, 64 * K + 1), BELOW(64 * K, 1100 * K), FLOATS(1100 * K), FLOATS(64 * K), OUT(64 * K)),
    KERNEL(spmv_warps, LINE(4096, 128), RISING(160, 16 * K + 1), BELOW(256 * K, 1400 * K), FLOATS(1400 * K), FLOATS(256 * K), OUT(16 * K)),
    KERNEL(relax_edges, LINE(2048, 256), BELOW(128 * K, 512 * K), BELOW(128 * K, 512 * K), BELOW(100, 512 * K), BELOW(1000, 128 * K), BELOW(2000, 128 * K)),
    KERNEL(expand_frontier, LINE(512, 512), RISING(16, 256 * K + 1), BELOW(256 * K, 2 * M), BELOW(5, 256 * K), ZEROS(256 * K)),
    KERNEL(gather_large, LINE(4096, 256), FLOATS(24 * M), BELOW(24 * M, M), OUT(M)),
    KERNEL(scatter_marks, LINE(4096, 256), BELOW(4 * M, M), ZEROS(4 * M)),
    KERNEL(binary_search, LINE(512, 256), RISING(16, 2 * M), N(2 * M), BELOW(15 * M, 128 * K), OUT(128 * K)),
    KERNEL(random_walk, LINE(32, 64), BELOW(4 * M, 4 * M), N(4 * M), N(2500), OUT(2 * K)),
    UNORDERED(hash_insert, LINE(1024, 256), WORDS(256 * K), N(600011), ZEROS(600011)),
    KERNEL(histogram_global, LINE(2048, 256), BELOW(1024, 512 * K), ZEROS(K)),
    KERNEL(histogram_shared, LINE(528, 256), WORDS(M), N(4 * M), ZEROS(256)),
    UNORDERED(deposit_charge, LINE(2048, 128), FLOATS(512 * K), N(512), ZEROS(256 * K)),
    UNORDERED(filter_positive, LINE(2048, 256), FLOATS(512 * K), ZEROS(1), OUT(M)),
    KERNEL(embedding_bags, LINE(1024, 256), FLOATS(16 * M), BELOW(128 * K, 160 * K), N(20), OUT(M)),
#undef FILE_NAME
#define FILE_NAME "primitives"
    KERNEL(triad_wide, LINE(1056, 256), FLOATS(12 * M), FLOATS(12 * M), N(3 * M), OUT(12 * M)),
    KERNEL(saxpy_small, LINE(2344, 256), FLOATS(600000), N(600000), FLOATS(600000)),
    KERNEL(fill_ramp, LINE(8192, 512), OUT(4 * M)),
    KERNEL(move_structs, LINE(4096, 128), FLOATS(3 * M)),
    KERNEL(transpose_naive, PLANE(1024, 1024, 32, 32), FLOATS(M), N(1024), OUT(M)),
    KERNEL(transpose_tiled, TILES(48, 48, 32, 8), FLOATS(2304 * K), N(1536), OUT(2304 * K)),
    KERNEL(sum_tree, LINE(1024, 256), BELOW(100, 256 * K), OUT(K)),
    KERNEL(dot_fp64, LINE(528, 256), DOUBLES(4 * M), DOUBLES(4 * M), N(4 * M), OUT(2 * 528)),
    KERNEL(scan_tree, LINE(512, 512), BELOW(100, 512 * K), OUT(512 * K)),
    KERNEL(scan_shuffles, LINE(1024, 1024), BELOW(100, M), OUT(M)),
    KERNEL(sort_bitonic, LINE(160, 512), WORDS(80 * K), OUT(80 * K)),
    KERNEL(sort_radix, LINE(300, 256), WORDS(75 * K), N(16), OUT(75 * K)),
    KERNEL(sort_insertion, LINE(128, 128), WORDS(512 * K), OUT(512 * K)),
    KERNEL(edit_distance, LINE(8, 256), WORDS(512), WORDS(256), N(1024), OUT(8)),
#undef FILE_NAME
#define FILE_NAME "arithmetic"
    KERNEL(n_body, LINE(16, 128), FLOATS(8 * K), N(2048), OUT(8 * K)),
    KERNEL(lennard_jones, LINE(256, 128), DOUBLES(96 * K), BELOW(32 * K, 768 * K), N(24), OUT(64 * K)),
    KERNEL(price_options, LINE(3000, 128), FLOATS(375 * K), FLOATS(375 * K), OUT(375 * K)),
    KERNEL(fourier_sum, LINE(400, 256), FLOATS(100 * K), N(64), OUT(100 * K)),
    KERNEL(haversine_fp64, LINE(1024, 256), DOUBLES(512 * K), OUT(512 * K)),
    KERNEL(mandelbrot, PLANE(384, 384, 16, 16), N(384), N(200), OUT(144 * K)),
    KERNEL(monte_carlo_pi, LINE(264, 256), N(100), ZEROS(1)),
    KERNEL(mix_rounds, LINE(528, 256), WORDS(528 * K), N(100), OUT(528 * K)),
    KERNEL(common_divisors, LINE(512, 256), WORDS(128 * K), WORDS(128 * K), OUT(128 * K)),
    KERNEL(collatz, LINE(100, 192), OUT(19200)),
    KERNEL(crc_table, LINE(400, 256), WORDS(256), WORDS(2400 * K), N(24), OUT(100 * K)),
    KERNEL(pendulum_steps, LINE(8, 32), DOUBLES(256), N(4000), OUT(512)),
    KERNEL(coupled_spills, LINE(400, 256), FLOATS(101 * K), N(3), OUT(100 * K)),
    KERNEL(nearest_centre, LINE(512, 256), FLOATS(M), FLOATS(128), N(12), OUT(128 * K)),
#undef FILE_NAME
#define FILE_NAME "learning"
    KERNEL(matvec_rows, LINE(8, 256), FLOATS(2 * M), FLOATS(K), N(1024), OUT(2 * K)),
    KERNEL(matvec_half, LINE(1024, 128), HALVES(16 * M), HALVES(4 * K), N(2048), OUT(4 * K)),
    KERNEL(column_means, LINE(16, 128), FLOATS(2 * M), N(1024), N(2048), OUT(2 * K)),
    KERNEL(matmul_4x4, TILES(12, 12, 256, 1), FLOATS(768 * 96), FLOATS(768 * 96), N(768), N(96), OUT(576 * K)),
    KERNEL(matmul_int8, PLANE(384, 384, 32, 8), WORDS(384 * 96), WORDS(384 * 96), N(384), N(96), OUT(144 * K)),
    KERNEL(matmul_wmma, TILES(8, 32, 128, 1), HALVES(256 * K), HALVES(256 * K), N(512), OUT(256 * K)),
    KERNEL(softmax_rows, LINE(512, 128), FLOATS(M), N(512), OUT(M)),
    KERNEL(layer_norm, LINE(2048, 256), FLOATS(2 * M), FLOATS(K), OUT(2 * M)),
    KERNEL(gelu_bf16, LINE(4096, 256), HALVES(2 * M), OUT(M)),
    KERNEL(adam_step, LINE(6000, 256), FLOATS(1500 * K), FLOATS(1500 * K), FLOATS(1500 * K), FLOATS(1500 * K)),
    KERNEL(attention_online, LINE(64, 64), FLOATS(128 * K), FLOATS(4 * K), FLOATS(4 * K), N(128), OUT(128 * K)),
    KERNEL(attention_decode, LINE(64, 128), HALVES(16 * K), HALVES(4 * M), HALVES(4 * M), N(256), OUT(16 * K)),
    KERNEL(max_pool, LINE(4096, 256), FLOATS(4 * M), N(2048), OUT(M)),
#undef FILE_NAME
#undef BATCH
#define BATCH 2
#define FILE_NAME "images"
    KERNEL(blur_rows, PLANE(1280, 720, 256, 1), FLOATS(900 * K), N(1280), OUT(900 * K)),
    KERNEL(blur_columns, PLANE(896, 896, 32, 16), FLOATS(784 * K), N(896), OUT(784 * K)),
    KERNEL(enlarge_bilinear, PLANE(1056, 1056, 16, 16), FLOATS(121 * K), N(352), OUT(1089 * K)),
    KERNEL(planes_to_pixels, LINE(8100, 256), WORDS(8100 * 192), N(8100 * 256), OUT(8100 * 192)),
    KERNEL(blend_alpha, LINE(4050, 512), WORDS(2025 * K), WORDS(2025 * K), OUT(2025 * K)),
    KERNEL(apply_curve, LINE(3000, 1024), WORDS(750 * K), WORDS(64), OUT(750 * K)),
    KERNEL(bilateral_filter, PLANE(480, 480, 16, 16), FLOATS(225 * K), N(480), OUT(225 * K)),
    KERNEL(cosine_blocks, PLANE(768, 768, 8, 8), FLOATS(576 * K), FLOATS(64), N(768), OUT(576 * K)),
    KERNEL(match_blocks, TILES(40, 40, 16, 8), WORDS(28224), WORDS(28224), N(336), OUT(200 * K)),
    KERNEL(sum_along_rows, LINE(16, 64), BELOW(256, 640 * K), N(640), OUT(640 * K)),
    KERNEL(haar_step, LINE(12288, 256), FLOATS(6 * M), N(3 * M), OUT(6 * M)),
    KERNEL(fft_shared, LINE(600, 256), FLOATS(600 * K), OUT(600 * K)),
    KERNEL(trace_spheres, PLANE(384, 384, 8, 8), FLOATS(160), N(40), N(384), OUT(144 * K)),
#undef FILE_NAME
#define FILE_NAME "algebra"
    KERNEL(outer_product, PLANE(1792, 1792, 32, 8), FLOATS(1792), FLOATS(1792), N(1792), OUT(3136 * K)),
    KERNEL(eliminate_row, PLANE(1504, 1504, 16, 16), FLOATS(1504), FLOATS(1504), N(1504), FLOATS(2209 * K)),
    KERNEL(gram_matrix, PLANE(256, 256, 32, 8), FLOATS(256 * 48), N(256), N(48), ZEROS(64 * K)),
    KERNEL(matmul_fp64, PLANE(288, 288, 16, 16), DOUBLES(81 * K), DOUBLES(81 * K), N(288), OUT(162 * K)),
    KERNEL(batched_3x3, LINE(800, 128), FLOATS(900 * K), FLOATS(900 * K), OUT(900 * K)),
    KERNEL(solve_tridiagonal, LINE(64, 128), FLOATS(M), N(8 * K), N(128), OUT(M), OUT(M)),
    KERNEL(factor_blocks, LINE(400, 32), FLOATS(400 * K), OUT(400 * K)),
    KERNEL(spmv_padded, LINE(1024, 256), BELOW(2 * K, 2304 * K), DOUBLES(2304 * K), DOUBLES(258 * K), N(256 * K), N(9), OUT(512 * K)),
    UNORDERED(spmv_triples, LINE(2400, 256), RISING(2, 600 * K), BELOW(300 * K, 600 * K), FLOATS(600 * K), FLOATS(300 * K), ZEROS(320 * K)),
    KERNEL(sparse_times_dense, LINE(8192, 64), RISING(24, 8 * K + 1), BELOW(32 * K, 100 * K), FLOATS(100 * K), FLOATS(2 * M), OUT(512 * K)),
    UNORDERED(norm_atomic, LINE(1024, 256), FLOATS(5 * M), N(5 * M), ZEROS(1)),
    KERNEL(shortest_paths_step, PLANE(1280, 1280, 128, 1), BELOW(1000, 1600 * K), N(1280), N(77), OUT(1600 * K)),
    KERNEL(multiply_complex, LINE(6144, 256), DOUBLES(3 * M), DOUBLES(3 * M), OUT(6 * M)),
#undef FILE_NAME
#define FILE_NAME "tables"
    KERNEL(split_records, LINE(2000, 256), WORDS(2500 * K), N(500 * K), OUT(2500 * K)),
    KERNEL(join_records, LINE(1200, 256), WORDS(2100 * K), N(300 * K), OUT(2100 * K)),
    KERNEL(sum_by_group, LINE(3000, 256), BELOW(20000, 750 * K), BELOW(1000, 750 * K), ZEROS(40000)),
    KERNEL(probe_join, LINE(1600, 256), WORDS(400 * K), BELOW(4, 3000017), N(3000017), OUT(400 * K)),
    KERNEL(set_bloom_bits, LINE(1000, 256), WORDS(250 * K), N(300007), ZEROS(300007)),
    KERNEL(find_pattern, LINE(4000, 256), WORDS(251 * K), WORDS(2), N(6), ZEROS(1)),
    KERNEL(run_automaton, LINE(128, 128), WORDS(400 * K), BELOW(48, 12 * K), N(100), OUT(16 * K)),
    KERNEL(expand_runs, LINE(512, 256), RISING(24, 128 * K + 1), WORDS(128 * K), ZEROS(1500 * K)),
    KERNEL(merge_sorted, LINE(1024, 128), RISING(16, 512 * K), RISING(16, 512 * K), N(512 * K), OUT(M)),
    KERNEL(exchange_pairs, LINE(4096, 512), N(4), WORDS(2 * M)),
    KERNEL(pull_ranks, LINE(400, 256), RISING(16, 100 * K + 1), BELOW(100 * K, 780 * K), FLOATS(100 * K), BELOW(16, 100 * K), OUT(100 * K)),
    KERNEL(walk_forest, LINE(256, 128), BELOW(16, 4 * K), FLOATS(4 * K), FLOATS(512 * K), N(16), OUT(32 * K)),
    KERNEL(nearest_codes, LINE(160, 128), WORDS(K), WORDS(80 * K), N(256), OUT(20 * K)),
#undef FILE_NAME
#define FILE_NAME "physics"
    KERNEL(relax_red_cells, PLANE(768, 1536, 32, 8), FLOATS(2304 * K), N(1536), FLOATS(2304 * K)),
    KERNEL(lattice_boltzmann, PLANE(512, 512, 128, 1), FLOATS(2304 * K), N(512), OUT(2304 * K)),
    KERNEL(update_fields, PLANE(1024, 1024, 32, 8), DOUBLES(M), N(1024), DOUBLES(M), DOUBLES(M)),
    KERNEL(advect_smoke, PLANE(832, 832, 16, 16), FLOATS(1352 * K), FLOATS(676 * K), N(832), OUT(676 * K)),
    KERNEL(bounce_particles, LINE(2000, 256), FLOATS(1500 * K), FLOATS(1500 * K)),
    KERNEL(coulomb_grid, PLANE(256, 256, 16, 16), FLOATS(512), N(128), N(256), OUT(64 * K)),
    KERNEL(price_by_tree, LINE(100, 256), FLOATS(100), N(255), OUT(100)),
    KERNEL(draw_normals, LINE(3200, 256), N(2026), OUT(1600 * K)),
    KERNEL(solve_kepler, LINE(768, 128), DOUBLES(96 * K), OUT(192 * K)),
    KERNEL(modular_powers, LINE(132, 256), WORDS(33 * K), N(1000000007), OUT(33 * K)),
    KERNEL(strike_multiples, LINE(500, 256), N(M), ZEROS(256 * K)),
    KERNEL(bin_distances, LINE(64, 256), FLOATS(32 * K), N(200), ZEROS(64)),
#undef FILE_NAME
#define FILE_NAME "inference"
    KERNEL(bias_relu, LINE(9216, 256), FLOATS(768), N(768), FLOATS(2304 * K)),
    KERNEL(rms_norm, LINE(1024, 256), HALVES(4 * M), HALVES(4 * K), N(2048), OUT(2 * M)),
    KERNEL(rotate_positions, TILES(2048, 1, 64, 8), FLOATS(2 * M), OUT(2 * M)),
    KERNEL(gate_silu, LINE(5504, 256), HALVES(1376 * K), HALVES(1376 * K), OUT(688 * K)),
    KERNEL(widen_nibbles, LINE(4096, 256), WORDS(M), FLOATS(64 * K), OUT(8 * M)),
    KERNEL(quantise_bytes, LINE(8192, 256), FLOATS(8 * M), OUT(2 * M)),
    KERNEL(unfold_patches, LINE(1568, 256), FLOATS(392 * K), N(56), OUT(3528 * K)),
    KERNEL(convolve_channels, TILES(96, 4, 32, 8), FLOATS(16 * 34 * 34), FLOATS(96 * 16 * 9), N(32), N(16), OUT(96 * K)),
    KERNEL(channels_last, LINE(3136, 256), FLOATS(784 * K), N(64), N(3136), OUT(784 * K)),
    KERNEL(cross_entropy, TILES(512, 1, 32, 4), FLOATS(2000 * K), BELOW(1000, 2 * K), N(1000), OUT(2 * K)),
    UNORDERED(embedding_gradients, LINE(8192, 256), BELOW(10000, 8 * K), FLOATS(2 * M), ZEROS(2500 * K)),
    KERNEL(copy_pages, LINE(512, 128), WORDS(16 * M), BELOW(2 * K, 512), N(2048), OUT(4 * M)),
    KERNEL(top_four, LINE(64, 128), FLOATS(M), N(128), OUT(32 * K)),
    {.file = NULL},
};
// clang-format on
