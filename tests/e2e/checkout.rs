//! `checkout`, and the stored diff that it must agree with.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::generate::{SOURCE, cases, with_demo};
use crate::support::Fixture;

/// Even a clean case needs a place where a bug could have gone.
const CART: &str = r#"def total(items):
    if len(items) > 99:
        raise ValueError("too many items")
    cents = 0
    for item in items:
        cents += item.price
    return cents
"#;

/// Commits the work tree as PR 7, with enough source to qualify.
fn merge_pr(fixture: &Fixture) {
    fixture.write("src/cart.py", CART);
    fixture.commit("Add carts (#7)");
}

/// Makes the dataset `data`, whose one case is PR 7 with nothing planted.
fn generate(fixture: &Fixture) {
    let sizes = "--min-files 1 --min-lines 1 --min-source-lines 1 --settle 0 --obvious 1";
    let call = format!("generate shop -o data --clean 1 --bugs 1 --violations 0 {sizes}");
    fixture.stdout(&call.split(' ').collect::<Vec<_>>());
}

/// Checks the case out as `case`, tests that the stored diff leads to it, and returns the warnings.
fn check_out(fixture: &Fixture) -> String {
    let warnings = fixture.stderr(&["checkout", "data", "#7", "case"], 0);
    let git = |args: &[&str]| fixture.git_in(&fixture.path("case"), args);
    assert_eq!(git(&["status", "--porcelain"]), "");
    git(&["fsck", "--strict"]);
    git(&["read-tree", "main"]);
    let diff = format!("../data/{}", cases(fixture, "data")[0]["diff"].as_str().unwrap());
    git(&["apply", "--cached", &diff]);
    assert_eq!(git(&["write-tree"]), git(&["rev-parse", "pr^{tree}"]));
    warnings
}

fn changed(fixture: &Fixture) -> String {
    fixture.git_in(&fixture.path("case"), &["diff", "--name-only", "main", "pr"])
}

#[test]
fn a_checkout_holds_the_issues_and_no_trace_of_them() {
    let fixture = with_demo();
    fs::rename(fixture.path("demo"), fixture.path("moved")).unwrap();
    for case in cases(&fixture, "moved") {
        let id = case["id"].as_str().unwrap();
        fixture.stdout(&["checkout", "moved", id, id]);
        let git = |args: &[&str]| fixture.git_in(&fixture.path(id), args);
        assert_eq!(git(&["for-each-ref", "--format=%(refname:short)"]), "main\npr");
        assert_eq!(git(&["fsck", "--unreachable", "--no-reflogs"]) + &git(&["remote"]), "");
        assert!(!git(&["log"]).contains('#') && !fixture.path(id).join(".git/logs").exists());
        let time = |file| fixture.path(id).join(file).metadata().unwrap().modified().unwrap();
        for issue in case["issues"].as_array().unwrap() {
            assert_eq!(time("README.md"), time(".git/HEAD"));
            fs::write(fixture.path("fix"), issue["fix"].as_str().unwrap()).unwrap();
            git(&["apply", "--cached", "../fix"]);
        }
        git(&["rm", "-q", "--cached", "AGENTS.md"]);
        let merged = format!("{}^{{tree}}", case["merged_sha"].as_str().unwrap());
        let source = fixture.path(&SOURCE.replace("demo", "moved"));
        assert_eq!(git(&["write-tree"]), fixture.git_in(&source, &["rev-parse", &merged]));
    }
}

#[test]
fn unusual_files_survive_the_diff_and_the_checkout() {
    let fixture = Fixture::new();
    let at = |path: &str| fixture.repo().join(path);
    let long: String = (0..40).map(|line| format!("line {line}\n")).collect();
    let submodule = |digit: &str| {
        fs::create_dir_all(at("vendor")).unwrap();
        let entry = format!("160000,{},vendor", digit.repeat(40));
        fixture.git(&["update-index", "--add", "--cacheinfo", &entry]);
    };
    fixture.write("old name.txt", &long).write("logo.png", b"\0\x01").write("run.sh", "run\n");
    fixture.write("latin.txt", b"caf\xe9\n").write("crlf.txt", "\u{feff}a\r\nb").write("gone", "");
    fixture.write("to-link", "text\n").write("to-folder", "file\n").write("moved.bin", b"\0kept");
    symlink("run.sh", at("link")).unwrap();
    submodule("1");
    fixture.commit("Start");

    for path in ["old name.txt", "gone", "to-link", "to-folder", "link", "moved.bin"] {
        fs::remove_file(at(path)).unwrap();
    }
    fixture.write("docs/né \"w\".txt", long + "more\n").write("logo.png", b"\0\x02\xff");
    fixture.write("latin.txt", b"th\xe9\n").write("crlf.txt", "\u{feff}a\r\nc");
    fixture.write("to-folder/a b", "inner\n").write("art/moved.bin", b"\0kept");
    fixture.write("new.bin", b"\0new").write(".gitattributes", "*.py -diff\n");
    for path in ["run.sh", "docs/né \"w\".txt", "art/moved.bin"] {
        fs::set_permissions(at(path), fs::Permissions::from_mode(0o755)).unwrap();
    }
    symlink("/nowhere", at("link")).unwrap();
    symlink("run.sh", at("to-link")).unwrap();
    submodule("2");
    merge_pr(&fixture);
    generate(&fixture);
    check_out(&fixture);

    let listing = fixture.git_in(&fixture.path("case"), &["ls-tree", "-r", "pr"]);
    let others = listing.lines().filter(|line| !line.ends_with("\tAGENTS.md"));
    assert!(others.eq(fixture.git(&["ls-tree", "-r", "HEAD"]).lines()));
    assert!(fixture.stdout(&["show", "data", "#7"]).contains("+def total(items):"));
}

#[test]
fn empty_files_may_be_added_and_removed() {
    let fixture = Fixture::new();
    fixture.write("emptied", "text\n").write("filled", "").commit("Start");
    fixture.write("emptied", "").write("filled", "more\n").write("a b/__init__.py", "");
    merge_pr(&fixture);
    generate(&fixture);
    check_out(&fixture);
    assert_eq!(fixture.read("case/a b/__init__.py"), "");
}

#[test]
fn the_rules_follow_a_linked_agents_md_that_the_pr_edits() {
    let fixture = Fixture::new();
    symlink("docs/../docs/CLAUDE.md", fixture.repo().join("AGENTS.md")).unwrap();
    fixture.write("docs/CLAUDE.md", "Be brief.").commit("Start");
    merge_pr(fixture.write("docs/CLAUDE.md", "Be kind."));
    generate(&fixture);
    check_out(&fixture);
    assert!(fixture.path("case/AGENTS.md").is_symlink());
    let rules = fixture.read("data/repos/shop/AGENTS.md");
    assert_eq!(fixture.read("case/AGENTS.md"), format!("Be kind.\n\n{rules}"));
    assert_eq!(changed(&fixture), "docs/CLAUDE.md\nsrc/cart.py");
}

#[test]
fn an_agents_md_that_links_outside_is_replaced() {
    let fixture = Fixture::new();
    fs::write(fixture.path("notes"), "mine").unwrap();
    symlink("../notes", fixture.repo().join("AGENTS.md")).unwrap();
    fixture.commit("Start");
    merge_pr(&fixture);
    generate(&fixture);
    check_out(&fixture);
    assert_eq!(fixture.read("notes"), "mine");
    assert_eq!(fixture.read("case/AGENTS.md"), fixture.read("data/repos/shop/AGENTS.md"));
    assert_eq!(changed(&fixture), "src/cart.py");
}

#[test]
fn entries_that_would_leave_the_folder_are_left_out() {
    let fixture = Fixture::new();
    let start = fixture.write("odd/file", "text\n").commit("Start");
    merge_pr(&fixture);
    // Git's own commands refuse such names, so the trees are written as raw objects.
    let raw = |revision: &str| -> Vec<u8> {
        let id = fixture.git(&["rev-parse", revision]);
        (0..20).map(|at| u8::from_str_radix(&id[2 * at..2 * at + 2], 16).unwrap()).collect()
    };
    let tree = |entries: &[(&str, Vec<u8>)]| {
        let bytes =
            entries.iter().map(|(name, id)| [b"40000 ", name.as_bytes(), b"\0", id].concat());
        fs::write(fixture.path("tree"), bytes.flatten().collect::<Vec<_>>()).unwrap();
        fixture.git(&["hash-object", "-w", "--literally", "-t", "tree", "../tree"])
    };
    let odd = raw(&format!("{start}:odd"));
    let entries = [("..", odd.clone()), (".git", odd), ("src", raw("HEAD:src"))];
    let base = fixture.git(&["commit-tree", "-m", "Start", &tree(&entries[..2])]);
    let merged = fixture.git(&["commit-tree", "-p", &base, "-m", "Carts (#7)", &tree(&entries)]);
    fixture.git(&["update-ref", "HEAD", &merged]);
    generate(&fixture);
    let warnings = check_out(&fixture);
    assert!(warnings.contains("left out ..:") && warnings.contains("left out .git:"), "{warnings}");
    assert!(!fixture.path("file").exists() && !fixture.path("case/.git/file").exists());
}

#[test]
fn a_file_that_the_source_lacks_is_left_out_unless_the_pr_touches_it() {
    let fixture = Fixture::new();
    fixture.write("art/logo.png", "logo").commit("Start");
    merge_pr(&fixture);
    generate(&fixture);
    let lose = |path: &str| {
        let id = fixture.git(&["rev-parse", &format!("HEAD:{path}")]);
        fs::remove_file(fixture.path(&format!("shop/.git/objects/{}/{}", &id[..2], &id[2..])))
    };
    lose("art/logo.png").unwrap();
    assert!(check_out(&fixture).contains("left out art/logo.png: the source lacks it"));
    lose("src/cart.py").unwrap();
    assert!(fixture.stderr(&["checkout", "data", "#7", "again"], 1).contains("complete clone"));
    assert!(!fixture.path("again").exists());
}

#[test]
fn a_moved_source_is_found_by_flag_and_an_edited_diff_is_noticed() {
    let fixture = Fixture::new();
    fixture.commit("Start");
    merge_pr(&fixture);
    generate(&fixture);
    fs::rename(fixture.repo(), fixture.path("moved")).unwrap();
    assert!(fixture.stderr(&["checkout", "data", "#7", "case"], 1).contains("--source"));
    fixture.stdout(&["checkout", "data", "#7", "case", "--source", "moved"]);

    let diff = format!("data/{}", cases(&fixture, "data")[0]["diff"].as_str().unwrap());
    fs::write(fixture.path(&diff), fixture.read(&diff).replace("price", "weight")).unwrap();
    let error = fixture.stderr(&["checkout", "data", "#7", "again", "--source", "moved"], 1);
    assert!(error.contains("no longer agree"), "{error}");
}
