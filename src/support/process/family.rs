//! The processes of one command: how much memory they hold, and ending them all.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

/// Leads the group, and ends it once our end of its input closes. The kernel closes that however
/// we die, which no signal handler could match. The last line read lists those who left the group.
const GUARD: &str = r#"trap '' HUP INT QUIT TERM
while read -r line; do strays=$line; done
[ -z "$strays" ] || kill -s KILL $strays
kill -s KILL 0"#;

/// A process group and its descendants in other groups. Dropping it ends them.
pub(super) struct Family {
    guard: Child,
    strays: BTreeSet<Identity>,
}

/// The start time tells a process from a later one with the same number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Identity {
    pid: i32,
    started: u64,
}

struct Process {
    identity: Identity,
    parent: i32,
    group: i32,
    resident_pages: u64,
}

impl Family {
    pub fn found() -> io::Result<Self> {
        let guard = Command::new("/bin/sh")
            .args(["-c", GUARD])
            .env_clear()
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        Ok(Self { guard, strays: BTreeSet::new() })
    }

    pub fn group(&self) -> i32 {
        self.guard.id().cast_signed()
    }

    /// Notes who has left the group, and returns the resident bytes of all members.
    pub fn census(&mut self) -> u64 {
        let group = self.group();
        let (mut members, mut others): (Vec<_>, Vec<_>) = processes()
            .partition(|process| process.group == group || self.strays.contains(&process.identity));
        let mut next = 0;
        while let Some(parent) = members.get(next).map(|member| member.identity.pid) {
            members.extend(others.extract_if(.., |process| process.parent == parent));
            next += 1;
        }
        let strays = members.iter().filter(|member| member.group != group);
        let strays: BTreeSet<_> = strays.map(|stray| stray.identity).collect();
        if strays != self.strays
            && let Some(guard) = &mut self.guard.stdin
        {
            let pids: String = strays.iter().map(|stray| format!("{} ", stray.pid)).collect();
            // If the command has killed its guard, `drop` still ends the strays.
            let _ = guard.write_all(format!("{pids}\n").as_bytes());
        }
        self.strays = strays;
        let pages: u64 = members.iter().map(|member| member.resident_pages).sum();
        pages * page_size()
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        self.census();
        // These fail only for what has ended already.
        let _ = kill_process_group(Pid::from_child(&self.guard), Signal::KILL);
        for stray in self.strays.iter().filter_map(|stray| Pid::from_raw(stray.pid)) {
            let _ = kill_process(stray, Signal::KILL);
        }
        let _ = self.guard.wait();
    }
}

/// Empty where there is no `/proc`.
fn processes() -> impl Iterator<Item = Process> {
    fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(|entry| {
        let pid = entry.file_name().to_str()?.parse().ok()?;
        let stat = fs::read(entry.path().join("stat")).ok()?;
        let stat = String::from_utf8_lossy(&stat);
        // The name before the bracket may hold anything; the fields after it are numbered from 3.
        let fields: Vec<_> = stat.rsplit_once(") ")?.1.split(' ').collect();
        let field = |number: usize| fields.get(number - 3);
        Some(Process {
            identity: Identity { pid, started: field(22)?.parse().ok()? },
            parent: field(4)?.parse().ok()?,
            group: field(5)?.parse().ok()?,
            resident_pages: field(24)?.parse().ok()?,
        })
    })
}

/// Pages are 4 kB on most machines, but 16 or 64 kB on some.
fn page_size() -> u64 {
    static SIZE: std::sync::LazyLock<Option<u64>> = std::sync::LazyLock::new(|| {
        let maps = fs::read_to_string("/proc/self/smaps").ok()?;
        let line = maps.lines().find_map(|line| line.strip_prefix("KernelPageSize:"))?;
        line.trim_end_matches("kB").trim().parse().ok()
    });
    SIZE.unwrap_or(4) << 10
}
