//! The real window, under Xvfb, driven with xdotool and read from the X server's pixels.

use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use super::{Pixels, Sandbox};

/// Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(60);
/// In the picture, in a window of the default size.
pub const VIEWPORT: (usize, usize) = (560, 300);

/// A child process that ends with the test.
pub struct Killed(pub Child);

impl Drop for Killed {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

pub struct Window<'a> {
    sandbox: &'a Sandbox,
    display: String,
    pub app: Killed,
    pub launched: Instant,
    _server: Killed,
}

impl<'a> Window<'a> {
    pub fn open(sandbox: &'a Sandbox, arguments: &[&str]) -> Self {
        sandbox.write(".screen/log", "");
        let mut server = Command::new("Xvfb");
        server.args([
            "-displayfd",
            "1",
            "-screen",
            "0",
            "1280x800x24",
            "-nolisten",
            "tcp",
            "-nocursor",
            "-noreset",
            "-fbdir",
        ]);
        let mut server = Killed(
            server
                .arg(sandbox.path(".screen"))
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .expect("Xvfb is installed"),
        );
        let display = format!(
            ":{}",
            BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap()
        );
        let log = std::fs::File::create(sandbox.path(".screen/log")).unwrap();
        let app = sandbox
            .command(arguments)
            .env("DISPLAY", &display)
            .env("WINIT_X11_SCALE_FACTOR", "1")
            .stdout(std::fs::File::create(sandbox.path(".screen/out")).unwrap())
            .stderr(log)
            .spawn();
        Self {
            sandbox,
            display,
            app: Killed(app.unwrap()),
            launched: Instant::now(),
            _server: server,
        }
    }

    /// The server keeps its screen as an XWD file: a big-endian header, a colour map, then BGRX.
    pub fn screen(&self) -> Pixels<u8> {
        let file = std::fs::read(self.sandbox.path(".screen/Xvfb_screen0")).unwrap();
        let header = |index: usize| u32::from_be_bytes(file.as_chunks().0[index]) as usize;
        let texels = file[header(0) + 12 * header(19)..]
            .as_chunks()
            .0
            .iter()
            .map(|&[b, g, r, _]| [r, g, b, 255]);
        Pixels { width: header(12) / 4, height: header(5), texels: texels.collect() }
    }

    #[track_caller]
    pub fn until(&self, holds: impl Fn(&Pixels<u8>) -> bool) {
        let began = Instant::now();
        while !holds(&self.screen()) {
            assert!(
                began.elapsed() < PATIENCE,
                "the viewport is {:?}\n{}",
                self.screen().at(VIEWPORT.0, VIEWPORT.1),
                self.sandbox.read(".screen/log")
            );
            std::thread::sleep(Duration::from_millis(30));
        }
    }

    pub fn input(&self, script: &str) {
        assert!(
            Command::new("xdotool")
                .args(script.split(' '))
                .env("DISPLAY", &self.display)
                .status()
                .expect("xdotool is installed")
                .success()
        );
    }

    /// One pixel, with no need to read the whole screen.
    pub fn pixel(&self, (x, y): (usize, usize)) -> [u8; 3] {
        let mut file = std::fs::File::open(self.sandbox.path(".screen/Xvfb_screen0")).unwrap();
        let (mut head, mut texel) = ([0; 80], [0; 3]);
        file.read_exact(&mut head).unwrap();
        let header = |index: usize| u32::from_be_bytes(head.as_chunks().0[index]) as usize;
        file.seek(SeekFrom::Start((header(0) + 12 * header(19) + y * header(12) + 4 * x) as u64))
            .unwrap();
        file.read_exact(&mut texel).unwrap();
        [texel[2], texel[1], texel[0]]
    }
}
