//! Keeps the start and the end of a stream of any length.

use std::collections::VecDeque;
use std::io::{self, PipeReader, Write};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::time::Duration;
use std::{mem, thread};

use crate::support::text_file;

/// How long to wait for a pipe that a detached daemon may hold open for ever.
const DRAIN_TIME: Duration = Duration::from_secs(5);

/// What a command wrote to one stream.
#[derive(Debug, Default)]
pub struct Captured {
    head: Vec<u8>,
    left_out: usize,
    tail: VecDeque<u8>,
}

impl Captured {
    /// Whether the middle was left out.
    pub fn is_cut(&self) -> bool {
        self.left_out > 0
    }

    /// As written, with a line in place of what was left out.
    pub fn bytes(&self) -> Vec<u8> {
        let mut bytes = self.head.clone();
        if self.is_cut() {
            bytes.extend(format!("\n[{} bytes left out]\n", self.left_out).bytes());
        }
        bytes.extend(&self.tail);
        bytes
    }

    /// As [`Captured::bytes`], with U+FFFD for whatever is not UTF-8.
    pub fn text(&self) -> String {
        text_file::decode_lossy(&self.bytes()).into_owned()
    }
}

struct Sink {
    captured: Arc<Mutex<Captured>>,
    half: usize,
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut captured = self.captured.lock().unwrap_or_else(PoisonError::into_inner);
        let (head, tail) = bytes.split_at(bytes.len().min(self.half - captured.head.len()));
        captured.head.extend(head);
        captured.tail.extend(tail);
        let excess = captured.tail.len().saturating_sub(self.half);
        captured.tail.drain(..excess);
        captured.left_out += excess;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A pipe that is being read in the background.
pub(super) struct Capture {
    captured: Arc<Mutex<Captured>>,
    closed: mpsc::Receiver<io::Result<u64>>,
}

impl Capture {
    pub fn start(mut pipe: PipeReader, limit: usize) -> Self {
        let captured = Arc::default();
        let mut sink = Sink { captured: Arc::clone(&captured), half: limit / 2 };
        let (sender, closed) = mpsc::channel();
        thread::spawn(move || sender.send(io::copy(&mut pipe, &mut sink)).ok());
        Self { captured, closed }
    }

    pub fn is_cut(&self) -> bool {
        self.captured.lock().unwrap_or_else(PoisonError::into_inner).is_cut()
    }

    pub fn finish(self) -> Captured {
        // However the reading ended, what has arrived is all there will be.
        let _ = self.closed.recv_timeout(DRAIN_TIME);
        mem::take(&mut self.captured.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
