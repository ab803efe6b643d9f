//! Results as the JUnit XML that CI services show.

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::{TestOutcome, TestResult};

pub fn junit(results: &[TestResult]) -> String {
    let (mut report, mut suite) = (Report::new("primed test"), TestSuite::new("models"));
    suite.add_test_cases(results.iter().map(case));
    report.add_test_suite(suite).to_string().expect("writing to memory succeeds")
}

fn case(result: &TestResult) -> TestCase {
    let mut status = match result.outcome {
        TestOutcome::Met => TestCaseStatus::success(),
        TestOutcome::Missed { .. } => TestCaseStatus::non_success(NonSuccessKind::Failure),
        TestOutcome::Invalid(_) => TestCaseStatus::non_success(NonSuccessKind::Error),
    };
    status.set_message(result.outcome.summary()).set_description(result.outcome.details());
    let mut case = TestCase::new(result.config.display().to_string(), status);
    case.set_classname("models").set_time(result.elapsed);
    case
}
