//! One worker process: requests go to its input, and answers are picked out of whatever it prints.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use itertools::Itertools;
use semigraph_core::Progress;

use super::cleanup::Cleanup;

/// What precedes an answer on its line.
const MARKER: &[u8] = b"semigraph-answer:";
/// How often a silent worker is looked at.
const POLL: Duration = Duration::from_millis(100);
/// How much of its output a failure quotes: so many lines, of so many bytes.
const QUOTED: (usize, usize) = (4, 300);
/// How much of a line is read at a time. Only an answer is kept whole, so a progress bar fills no memory.
const PIECE: u64 = 1 << 16;

pub(super) struct Worker {
    child: Child,
    requests: Option<Sender<String>>,
    lines: Receiver<(Stream, Vec<u8>)>,
    /// The last lines of each stream since the request.
    printed: [VecDeque<String>; 2],
    asked: u64,
    cleanup: Cleanup,
}

#[derive(Clone, Copy, PartialEq)]
enum Stream {
    Output,
    Errors,
}

impl Worker {
    pub fn start(mut command: Command) -> io::Result<Self> {
        let cleanup = Cleanup::of_descendants(&mut command)?;
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn()?;
        let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (Some(mut input), Some(output), Some(errors)) = pipes else {
            unreachable!("all three are pipes")
        };
        // Each pipe has a thread, so that a full one can neither stall the worker nor defeat the time-out.
        let (requests, waiting) = mpsc::channel::<String>();
        thread::spawn(move || {
            waiting
                .iter()
                .try_for_each(|line| input.write_all(line.as_bytes()))
        });
        let (sender, lines) = mpsc::sync_channel(64);
        forward(output, Stream::Output, sender.clone());
        forward(errors, Stream::Errors, sender);
        Ok(Self {
            child,
            requests: Some(requests),
            lines,
            asked: 0,
            printed: Default::default(),
            cleanup,
        })
    }

    /// How many requests it has had.
    pub fn asked(&self) -> u64 {
        self.asked
    }

    /// The answer, or else what became of the worker, with the last that it printed.
    pub fn ask(
        &mut self,
        request: String,
        timeout: Duration,
        progress: &dyn Progress,
    ) -> Result<Vec<u8>, String> {
        self.asked += 1;
        // A worker that has ended takes no request, which the loop finds out.
        let _ = self
            .requests
            .as_ref()
            .map(|requests| requests.send(request));
        self.printed = Default::default();
        let started = Instant::now();
        let fate = loop {
            progress.stop_if_cancelled();
            if started.elapsed() > timeout {
                break format!(
                    "gave no answer within its `timeout` of {} s",
                    timeout.as_secs_f64()
                );
            }
            let ended = self.child.try_wait().map_err(|error| error.to_string())?;
            match (self.lines.recv_timeout(POLL), ended) {
                (Ok((stream, line)), _) => match answer_in(&line, stream) {
                    Some(answer) => return Ok(answer.into()),
                    None => self.keep(stream, &line),
                },
                (Err(_), Some(status)) => break format!("ended without an answer ({status})"),
                (Err(RecvTimeoutError::Disconnected), None) => thread::sleep(POLL / 50),
                (Err(RecvTimeoutError::Timeout), None) => {}
            }
        };
        // A line without its end arrives only when the pipe closes.
        self.kill();
        self.listen_until(Instant::now() + POLL);
        let [output, errors] = self.printed.each_ref().map(|lines| lines.iter().join(" "));
        Err(
            match (
                errors.is_empty(),
                self.printed[Stream::Output as usize].back(),
            ) {
                (true, None) => format!("the program {fate}"),
                (true, Some(_)) => format!("the program {fate}: {output}"),
                (false, None) => format!("the program {fate}: {errors}"),
                (false, Some(last)) => {
                    format!("the program {fate}: {errors}; it also printed: {last}")
                }
            },
        )
    }

    /// Asks it to end.
    pub fn end_input(&mut self) {
        self.requests = None;
    }

    /// Returns earlier if it closes its output.
    pub fn listen_until(&mut self, deadline: Instant) {
        while let Some(left) = deadline.checked_duration_since(Instant::now())
            && let Ok((stream, line)) = self.lines.recv_timeout(left)
        {
            self.keep(stream, &line);
        }
    }

    fn keep(&mut self, stream: Stream, line: &[u8]) {
        let (lines, line) = (&mut self.printed[stream as usize], line.trim_ascii());
        // A terminal would show only what follows a carriage return.
        let shown = line.rsplit(|&byte| byte == b'\r').next().unwrap_or(line);
        if !shown.is_empty() {
            let end = &shown[shown.len().saturating_sub(QUOTED.1)..];
            lines.push_back(String::from_utf8_lossy(end).into());
        }
        if lines.len() > QUOTED.0 {
            lines.pop_front();
        }
    }

    fn kill(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
        self.cleanup.run();
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.kill();
    }
}

fn answer_in(line: &[u8], stream: Stream) -> Option<&[u8]> {
    let at = line.windows(MARKER.len()).position(|part| part == MARKER)?;
    (stream == Stream::Output).then(|| &line[at + MARKER.len()..])
}

fn forward(
    pipe: impl Read + Send + 'static,
    stream: Stream,
    sender: SyncSender<(Stream, Vec<u8>)>,
) {
    let (mut pipe, mut line) = (BufReader::new(pipe), Vec::new());
    thread::spawn(move || {
        while let Ok(1..) = pipe.by_ref().take(PIECE).read_until(b'\n', &mut line) {
            if line.ends_with(b"\n") {
                sender.send((stream, std::mem::take(&mut line)))?;
            } else if answer_in(&line, stream).is_none() {
                line.drain(..line.len().saturating_sub(QUOTED.1));
            }
        }
        sender.send((stream, line))
    });
}
