/* The conformance cases on the model against an H100's answers, on every vector width. */
#include "sim/chip/model.h"
#include "tests/gpu/toolkit.h"
#include "tests/isa/support/suites.h"
#include "tests/support/machines.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

#include <fenv.h>

static const char *const suites[] = {"integer", "bits",    "float32", "float64",
                                     "half",    "convert", "warp"};

START_TEST(the_model_gives_the_cards_answers) {
    WgError error;
    for (uint32_t vectors = 0; vectors <= wg_host_vectors(); vectors++) {
        WgModel model = {h100_with(""),
                         {.functional = vectors > 0, .vectors = WG_HOST_PORTABLE + vectors}};
        SuiteRun run = whole_suite(suites[_i]);
        ASSERT_OK(run_suite(&run, wg_model_runner(&model), &error));
        ASSERT_OK(check_suite(&run, &error));
        free_suite(&run);
    }
    ck_assert_int_eq(fegetround(), FE_TONEAREST);
}

START_TEST(a_wrong_or_unrecorded_answer_is_named) {
    WgError error;
    uint64_t values[] = {5, 7};
    Answer items[] = {{"sum of two", 2, values}, {"sum", 1, values}};
    const Answers answers = {WG_COUNT(items), items};
    const char *path = scratch_path("answers.txt");
    ASSERT_FAILS(answers_write(&answers, &(WgRecord){.source = WG_SOURCE_MODEL}, path, &error),
                 WG_BAD_INPUT, "only a real card's");
    ASSERT_OK(answers_write(&answers, &(WgRecord){.source = WG_SOURCE_GPU}, path, &error));
    ASSERT_OK(answers_check(&answers, path, &error));
    values[1]++;
    ASSERT_FAILS(answers_check(&answers, path, &error), WG_FAILED,
                 "1 of 2 answers are wrong: \"sum of two\"");
    values[0]++;
    ASSERT_FAILS(answers_check(&answers, path, &error), WG_FAILED, "2 of 2");
    items[0].name[0] = 'E';
    ASSERT_FAILS(answers_check(&answers, path, &error), WG_FAILED, "is not recorded");
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_wrong_or_unrecorded_answer_is_named);
    if (has_toolkit()) {
        tcase_add_loop_test(tests, the_model_gives_the_cards_answers, 0, WG_COUNT(suites));
    }
}
