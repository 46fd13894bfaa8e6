/* Each kind of bad input gets one line with the mend, and its exit code. */
#include "tests/cli/support/command.h"

static const struct {
    const char *line;
    int code;
    const char *words;
} cases[] = {
    {"warpglass run mig_isolation --on gpu", 2, "mig_isolation is model only"},
    {"warpglass compare peer_copy kib=1", 2, "which is model only"},
    {"warpglass run peer_copy kib=1 --set nvlink.gpus=1", 2, "this machine has no GPU 1"},
    {"warpglass", 2, "--help"},
    {"warpglass sweap vector_add", 2, "no command 'sweap'; use one of list, run"},
    {"warpglass list extra", 2, "does not take 'extra'"},
    {"warpglass list >/dev/full", 3, "cannot write the output"},
    {"warpglass run", 2, "warpglass list"},
    {"warpglass run vector_sub", 2, "unknown workload 'vector_sub'; choose from vector_add"},
    {"warpglass run vector_add m=1", 2, "no parameter 'm'; it has n, block"},
    {"warpglass run vector_add n=-1", 2, "n cannot be '-1'"},
    {"warpglass run vector_add --fast", 2, "no option --fast"},
    {"warpglass run vector_add --json", 2, "--json needs a value"},
    {"warpglass run vector_add --json --capture", 2, "--json needs a value"},
    {"warpglass run vector_add --functional=1", 2, "takes no value"},
    {"warpglass run vector_add --on cpu", 2, "use sim or gpu"},
    {"warpglass run vector_add --on sim --on gpu", 2, "given twice"},
    {"warpglass run vector_add --threads 0", 2, "from 1 to"},
    {"warpglass run vector_add --max-cycles 99999999999999999999", 2, "from 1 to"},
    {"warpglass run vector_add --repeats 3", 2, "add --on gpu"},
    {"warpglass run vector_add --on gpu --set l2.latency=9", 2, "--set is for the model"},
    {"warpglass run vector_add --capture", 2, "add -o"},
    {"warpglass run vector_add -- 1", 2, "name=value"},
    {"warpglass run vector_add -o a --json a", 2, "a file of its own"},
    {"warpglass run vector_add -o no/a.wgr", 2, "cannot write no/a.wgr: No such file"},
    {"warpglass run vector_add --set l2.latncy=9", 2, "the nearest is l2.latency"},
    {"warpglass run vector_add --set sm.max_warps=30", 2, "multiple of 4"},
    {"warpglass run vector_add --machine none.ini", 2, "one of: a100, "},
    {"printf '[chip]\\nclock = 1,5' >m.ini; warpglass run reduce --machine m.ini", 2, "m.ini:2: "},
    {"warpglass run vector_add n=4096 block=2048", 2, "1024"},
    {"warpglass run vector_add n=4096 --max-cycles 10", 1, "vector_add"},
    {"warpglass run mine.cu", 2, "cannot read mine.cu: No such file"},
    {">m.cu; warpglass run m.cu 1024", 2, "put the program's own arguments after --"},
    {">m.cu; warpglass run m.cu --json -", 2, "standard output is the program's alone"},
    {">m.cu; warpglass run m.cu --grid 1", 2, "--grid is for a .ptx or .cubin file"},
    {">m.cu; warpglass compare m.cu --on sim", 2, "only with a GPU"},
    {"warpglass run vector_add --nvcc -G", 2, "--nvcc is for a .cu file"},
    {"warpglass run k.ptx", 2, "give --grid N --block-size N"},
    {"warpglass run k.ptx --grid 2x", 2, "--grid cannot be '2x'"},
    {"warpglass run k.ptx --grid 1x1x1x1", 2, "--grid cannot be"},
    {"warpglass run k.ptx --grid 1 -- 7", 2, "cannot use the argument '7': write such as i32=7"},
    {"warpglass run k.ptx --grid 1 -- i8=128", 2, "a number that fits i8"},
    {"warpglass run k.ptx --grid 1 -- u32=-1", 2, "a number that fits u32"},
    {"warpglass run k.ptx --grid 1 -- f32:seed=1", 2, "needs a count"},
    {"warpglass run k.ptx --grid 1 -- f32:4,out=no/y.bin", 2, "cannot write no/y.bin"},
    {"echo 1234 >x; warpglass run k.ptx --grid 1 -- f32:in=x", 2, "x has 5 bytes"},
    {"echo text >k.ptx; warpglass run k.ptx --grid 1", 2, "neither PTX nor a cubin"},
    {"echo .target sm_120 >k.ptx; warpglass run k.ptx --grid 1", 2, "is for sm_120, which sm_90a"},
    {">m.cu; CUDA_VISIBLE_DEVICES= warpglass compare m.cu", 3, "only a GPU can measure m.cu"},
    {"warpglass run none.wgr", 2, "cannot open record none.wgr"},
    {"echo text >a.wgr; warpglass compare a.wgr a.wgr", 2, "not a Warpglass record"},
    {"warpglass compare a.wgr b.wgr c.wgr", 2, "remove 'c.wgr'"},
    {"warpglass compare a.wgr b.wgr --set l2.latency=9", 2, "only read"},
    {"warpglass compare vector_add --functional", 2, "no option --functional"},
    {"warpglass compare vector_add n=77", 2, "no shipped measurement of vector_add n=77"},
    {"warpglass view none.wgr", 2, "cannot open record none.wgr"},
    {"warpglass occupancy --registers 8", 2, "--threads-per-block"},
    {"warpglass occupancy --threads-per-block 1025 --registers 8", 2, "1024"},
    {"CUDA_VISIBLE_DEVICES= warpglass run vector_add --on gpu", 3, "GPU"},
    {"CUDA_VISIBLE_DEVICES= warpglass compare vector_add --on gpu", 3, "GPU"},
    {"CUDA_VISIBLE_DEVICES= warpglass calibrate", 3, "GPU"},
};

START_TEST(bad_input_gets_one_line_and_its_exit_code) {
    assert_refuses(cases[_i].line, cases[_i].code, cases[_i].words);
}
END_TEST

/* What is lacking is the window itself where SDL is missing. */
START_TEST(view_without_a_display_says_how_to_get_a_picture) {
    const bool has_window = shell("command -v warpglass-window") == 0;
    assert_refuses("unset DISPLAY WAYLAND_DISPLAY SDL_VIDEODRIVER XDG_RUNTIME_DIR; "
                   "warpglass view vector_add n=64",
                   3, has_window ? "--screenshot" : "make demo");
    if (has_window) {
        ASSERT_RUNS("warpglass view vector_add n=64 --screenshot a.png && head -c 4 a.png");
        ASSERT_PRINTED("PNG");
    }
}
END_TEST

/* The report is longer than a buffer, and its reader has gone before it starts. */
START_TEST(a_closed_pipe_loses_no_file) {
    ASSERT_RUNS(
        "{ while [ ! -e gone ]; do sleep 0.01; done; "
        "warpglass list --json a.json 2>said; echo $? >code; } | { exec <&-; touch gone; }; "
        "grep -q workloads a.json && test ! -s said && test $(cat code) = 141");
}
END_TEST

START_TEST(a_refused_run_leaves_existing_files_alone) {
    ck_assert_int_eq(shell("echo mine >a.wgr; echo mine >a.json; "
                           "warpglass run vector_add n=64 block=2048 -o a.wgr --json a.json"),
                     2);
    ASSERT_RUNS("cat a.wgr a.json; ls");
    ck_assert_str_eq(command_output, "mine\nmine\na.json\na.wgr\n");
}
END_TEST

START_TEST(no_output_replaces_an_input) {
    static const char *const lines[] = {
        "warpglass run a.cu -o ./a.cu", "warpglass check a.cu --json a.cu",
        "warpglass run vector_add n=64 --machine a.ini --json a.ini",
        "warpglass sweep a.cu n=1,2 --csv a.cu -- {n}", "warpglass view a.cu --screenshot a.cu"};
    ASSERT_RUNS("echo mine >a.cu; echo mine >a.ini");
    for (size_t i = 0; i < WG_COUNT(lines); i++) {
        assert_refuses(lines[i], 2, "which this command reads");
    }
    ASSERT_RUNS("cat a.cu a.ini");
    ck_assert_str_eq(command_output, "mine\nmine\n");
}

START_TEST(a_limit_on_file_size_and_a_missing_program_get_a_message) {
    assert_refuses("warpglass run ./nope -- 1", 2, "there is no file ./nope");
    ck_assert_int_gt(shell("ulimit -f 8; warpglass run vector_add n=2000 -o a.wgr >/dev/null"), 0);
    ck_assert_ptr_nonnull(strstr(command_errors, "a.wgr"));
    ASSERT_RUNS("ls");
    ck_assert_str_eq(command_output, "");
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, bad_input_gets_one_line_and_its_exit_code, 0, WG_COUNT(cases));
    tcase_add_test(tests, a_closed_pipe_loses_no_file);
    tcase_add_test(tests, view_without_a_display_says_how_to_get_a_picture);
    tcase_add_test(tests, a_refused_run_leaves_existing_files_alone);
    tcase_add_test(tests, no_output_replaces_an_input);
    tcase_add_test(tests, a_limit_on_file_size_and_a_missing_program_get_a_message);
}
