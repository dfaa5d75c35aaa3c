//! Which spellings match each other.

use super::Library;

#[track_caller]
fn check(text: &str, message: &str, expected: &[&str]) {
    assert_eq!(Library::of(&[("x", text, None)]).matched_words(message, 0), expected, "{message:?} against {text:?}");
}

#[track_caller]
fn check_same_word(spellings: &[&str]) {
    for text in spellings {
        for message in spellings {
            assert_eq!(Library::of(&[("x", text, None)]).ranked(message), ["x"], "{message:?} against {text:?}");
        }
    }
}

#[test]
fn case_and_endings_do_not_matter() {
    check_same_word(&["migrate", "Migrations", "MIGRATING"]);
    check_same_word(&["GitHub", "github", "Github", "GITHUB"]);
    check_same_word(&["MongoDB", "mongodb"]);
    check_same_word(&["API", "APIs"]);
    check_same_word(&["Развёртывание", "развертывание"]);
}

#[test]
fn identifiers_match_whole_and_by_their_parts() {
    check_same_word(&["parseInvoice", "parse_invoice", "ParseInvoice", "PARSE_INVOICE", "parse-invoice"]);
    check_same_word(&["parseInvoice", "parse_invoice", "parseinvoice"]);
    check("HTTPServer", "server", &["server"]);
    check("__init__", "init", &["init"]);
    check("an invoice", "call parseInvoice", &["parseInvoice"]);
}

#[test]
fn names_of_languages_stay_apart() {
    check("JavaScript", "Java", &[]);
    check("C++", "C or C#", &[]);
    check_same_word(&["C#", "csharp"]);
    check_same_word(&["C++", "cpp"]);
    check_same_word(&[".NET", ".net", "dotnet"]);
    check_same_word(&["A/B", "ab"]);
}

#[test]
fn accents_and_widths_do_not_matter() {
    check_same_word(&["résumé", "re\u{301}sume\u{301}", "RÉSUMÉ", "resume"]);
    check_same_word(&["Kündigung", "Kuendigung", "Kundigung"]);
    check_same_word(&["Größe", "Groesse"]);
    check_same_word(&["Straße", "STRASSE"]);
    check_same_word(&["Łódź", "lodz"]);
    check_same_word(&["ＰＤＦ", "pdf", "⚠️PDF"]);
    check_same_word(&["デプロイ", "ﾃﾞﾌﾟﾛｲ", "テ\u{3099}フ\u{309a}ロイ"]);
    check_same_word(&["배포", "\u{1107}\u{1162}\u{1111}\u{1169}"]);
}

#[test]
fn a_kana_voicing_mark_is_not_an_accent() {
    check("バス", "パス", &[]);
}

#[test]
fn words_are_found_in_text_without_spaces() {
    check("管理数据库迁移", "请检查数据库是否正常", &["数据库"]);
    check("生成PDF报告", "打开pdf", &["pdf"]);
    check("照顾小猫", "猫", &["猫"]);
    check("本番環境へデプロイする", "デプロイをお願い", &["デプロイ"]);
    check("서비스를 배포합니다", "배포를 도와줘", &["배포"]);
}

#[test]
fn stop_words_match_nothing() {
    check("What is the skill for?", "what is the skill for", &[]);
}

#[test]
fn matched_words_are_the_messages_own_weightiest_first() {
    let library = Library::of(&[("terraform", "Plan a change.", Some("Mind the lockfile."))]);
    assert_eq!(library.matched_words("Lockfiles upset Terraform, and terraform sulks", 0), ["Terraform", "Lockfiles"]);
    assert_eq!(library.matched_words("terraform", 1), [""; 0]);
}

#[test]
fn a_huge_message_is_read_at_both_ends() {
    let message = format!("zebra {0} okapi {0} quagga", "é ".repeat(200_000));
    check("zebra okapi quagga", &message, &["zebra", "quagga"]);
}

#[test]
fn a_huge_body_is_read_from_its_start() {
    let filler: String = (0..300_000).map(|number| format!("w{number} ")).collect();
    let library = Library::of(&[("x", "", Some(&format!("zebra {filler} quagga")))]);
    assert_eq!(library.matched_words("zebra quagga", 0), ["zebra"]);
}
