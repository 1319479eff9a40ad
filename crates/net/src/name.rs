//! Names that strangers choose, made safe to show.

pub const MAX_NAME_CHARS: usize = 16;

/// Cuts a name to length, and drops what could break a line or reverse the text round it.
pub fn clean_name(name: &str) -> String {
    let is_layout = |c: char| matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let printable: String = name.chars().filter(|&c| !c.is_control() && !is_layout(c)).collect();
    let short: String = printable.trim().chars().take(MAX_NAME_CHARS).collect();
    Some(short.trim_end()).filter(|name| !name.is_empty()).unwrap_or("Player").to_owned()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn any_name_becomes_a_short_printable_one(name in any::<String>(), pad in "[ \n\u{202e}]{0,3}") {
            let name = clean_name(&format!("{pad}{name}"));
            prop_assert_eq!(&clean_name(&name), &name);
            prop_assert!((1..=MAX_NAME_CHARS).contains(&name.chars().count()));
            prop_assert!(!name.contains(['\n', '\u{202e}']), "{:?}", name);
        }
    }
}
