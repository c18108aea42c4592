//! The names that declarations take when modules are linked, and the way back.

const MARK: &str = "_hl";
const DIGITS: usize = 12;

/// What is appended to every module-scope name of a module.
pub fn suffix(file_name: &str, module: &str) -> String {
    format!("{MARK}{:0DIGITS$x}", crate::digest(&(file_name, module)) >> (64 - 4 * DIGITS))
}

/// `text` with every linked name put back as the author wrote it.
pub fn demangle(text: &str) -> String {
    let mut pieces = text.split(MARK);
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_at_checked(DIGITS) {
            Some((digits, rest)) if digits.bytes().all(|b| b.is_ascii_hexdigit()) => plain += rest,
            _ => plain.extend([MARK, piece]),
        }
    }
    plain
}
