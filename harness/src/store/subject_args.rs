//! What a stored file may say of how its subject was named.
//!
//! Users commit findings and share pages. An adapter's command line or a server's address may
//! hold a token or a private path, so a file has a word in its place.

/// Each flag that is followed by something private, and the word that stands for that.
const PRIVATE: [(&str, &str); 4] = [
    ("--", "ADAPTER"),
    ("--from", "FIRST_ADAPTER"),
    ("--to", "SECOND_ADAPTER"),
    ("--redis", "URL"),
];

pub(crate) fn without_commands(args: &[String]) -> Vec<String> {
    let (mut args, mut kept) = (args.iter(), Vec::new());
    while let Some(arg) = args.next() {
        kept.push(arg.clone());
        if let Some(&(flag, word)) = PRIVATE.iter().find(|(flag, _)| flag == arg) {
            kept.push(word.into());
            if flag == "--" {
                break;
            }
            args.next();
        }
    }
    kept
}

#[cfg(all(test, feature = "cli"))]
mod tests {
    fn stored(args: &str) -> String {
        super::without_commands(&shlex::split(args).unwrap()).join(" ")
    }

    #[test]
    fn a_command_or_an_address_gives_way_to_a_word() {
        assert_eq!(stored("--timeout 1 -- /home/me/run --token 7"), "--timeout 1 -- ADAPTER");
        assert_eq!(
            stored("--from 'a --token 7' --to b --exact"),
            "--from FIRST_ADAPTER --to SECOND_ADAPTER --exact"
        );
        assert_eq!(stored("--redis redis://me@host --redis-fixed"), "--redis URL --redis-fixed");
    }

    #[test]
    fn a_built_in_or_a_class_keeps_its_name() {
        for args in ["--impl cuckoo", "--python filters:Bloom --bind add=put"] {
            assert_eq!(stored(args), args);
        }
    }
}
