//! Whether a value that was read from JSON may stand for one of a spec.
//!
//! A string may stand for a model value, a sequence for a set, and a record for any function, by the texts of its keys.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::ptr;

use crate::Value;

impl Value {
    pub(crate) fn fits(&self, saved: &Self) -> bool {
        match (self, saved) {
            (Self::String(own) | Self::ModelValue(own) | Self::Text(own), Self::String(text)) => own == text,
            (Self::Set(own), Self::Set(items) | Self::Sequence(items)) => {
                in_any_order(own, items, Self::fits, Self::outline)
            }
            (Self::Sequence(own), Self::Sequence(items)) => in_order(own, items, Self::fits),
            (Self::Record(own), Self::Record(fields)) if in_order(own, fields, |own, field| own.0 == field.0) => {
                in_order(own, fields, |own, field| own.1.fits(&field.1))
            }
            (_, Self::Record(_) | Self::Function(_)) => {
                let (Some(mut own), Some(pairs)) = (self.pairs(), saved.pairs()) else { return false };
                if let Self::Record(_) = saved {
                    own.iter_mut().for_each(|pair| pair.0 = Self::String(pair.0.as_key()));
                }
                in_any_order(&own, &pairs, |own, pair| own.0.fits(&pair.0) && own.1.fits(pair.1), |it| it.0.outline())
            }
            _ => self == saved,
        }
    }

    /// A hash that a value shares with all that may stand for it: it ignores kinds, keys and order.
    pub fn outline(&self) -> u64 {
        match self {
            Self::Bool(truth) => hash(truth),
            Self::Int(number) => hash(number),
            Self::String(text) | Self::ModelValue(text) | Self::Text(text) => hash(text),
            Self::Set(items) | Self::Sequence(items) => Self::outline_of_parts(items.iter().map(Self::outline)),
            Self::Record(fields) => Self::outline_of_parts(fields.iter().map(|field| field.1.outline())),
            Self::Function(pairs) => Self::outline_of_parts(pairs.iter().map(|pair| pair.1.outline())),
        }
    }

    /// From the outlines of a set's elements, or of a function's values.
    pub fn outline_of_parts(parts: impl Iterator<Item = u64>) -> u64 {
        hash(parts.fold(1, u64::wrapping_add))
    }

    /// Of a function in any of its shapes.
    fn pairs(&self) -> Option<Vec<(Self, &Self)>> {
        Some(match self {
            Self::Sequence(items) => (1..).map(Self::Int).zip(items.iter()).collect(),
            Self::Record(fields) => fields.iter().map(|(name, value)| (Self::String(name.clone()), value)).collect(),
            Self::Function(pairs) => pairs.iter().map(|(key, value)| (key.clone(), value)).collect(),
            _ => return None,
        })
    }
}

fn in_order<T>(own: &[T], saved: &[T], fits: impl Fn(&T, &T) -> bool) -> bool {
    own.len() == saved.len() && own.iter().zip(saved).all(|(own, saved)| fits(own, saved))
}

/// Only items with the same outline can fit, so no others are compared.
fn in_any_order<T>(own: &[T], saved: &[T], fits: impl Fn(&T, &T) -> bool, outline: impl Fn(&T) -> u64) -> bool {
    if own.len() != saved.len() {
        return false;
    }
    let agreed = own.iter().zip(saved).take_while(|(own, saved)| fits(own, saved)).count();
    // Comparing a pair twice would take time exponential in the nesting.
    let missed = own.get(agreed).zip(saved.get(agreed));
    let fits =
        |own: &T, saved: &T| !missed.is_some_and(|it| ptr::eq(it.0, own) && ptr::eq(it.1, saved)) && fits(own, saved);
    let [own, saved] = [own, saved].map(|items| {
        let mut outlined: Vec<_> = items[agreed..].iter().map(|item| (outline(item), item)).collect();
        outlined.sort_unstable_by_key(|item| item.0);
        outlined
    });
    let alike = |left: &(u64, &T), right: &(u64, &T)| left.0 == right.0;
    in_order(&own, &saved, alike)
        && own.chunk_by(alike).zip(saved.chunk_by(alike)).all(|(own, saved)| {
            own.iter().all(|own| saved.iter().any(|saved| fits(own.1, saved.1)))
                && (own.len() == 1 || saved.iter().all(|saved| own.iter().any(|own| fits(own.1, saved.1))))
        })
}

fn hash(it: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(it)
}

#[cfg(test)]
mod tests {
    use crate::Value;

    fn fits(own: &str, saved: &str) -> bool {
        let [own, saved] = [own, saved].map(|text| serde_json::from_str::<Value>(text).unwrap());
        own.fits(&saved)
    }

    #[test]
    fn a_set_fits_its_elements_in_any_order_and_nothing_else() {
        let own = r##"{"#set": [[1, 2], [2, 1], [{"#model": "a"}]]}"##;
        assert!(fits(own, r#"[["a"], [2, 1], [1, 2]]"#));
        assert!(!fits(own, r#"[["a"], [1, 2], [1, 2]]"#));
        assert!(!fits(own, r#"[[1, 2], [1, 2], ["a"]]"#));
        assert!(!fits(own, r#"[[1, 2], [2, 1]]"#));
        assert!(!fits(r##"{"#set": [1]}"##, r##"{"#tup": [1]}"##));
        assert!(!fits("[1]", r##"{"#set": [1]}"##));
    }

    #[test]
    fn a_function_fits_an_object_by_the_texts_of_its_keys() {
        let own = r##"{"#map": [[0, true], [5, false]]}"##;
        assert!(fits(own, r#"{"5": false, "0": true}"#));
        assert!(!fits(own, r#"{"5": true, "0": false}"#));
        assert!(fits(own, r##"{"#map": [[{"#bigint": "5"}, false], [0, true]]}"##));
        assert!(fits("[7, 8]", r#"{"2": 8, "1": 7}"#) && fits("[]", "{}"));
        assert!(fits(r#"{"a": 1, "b": 2}"#, r#"{"b": 2, "a": 1}"#));
        assert!(!fits(r#"{"a": 1, "b": 2}"#, r#"{"a": 1, "c": 2}"#));
    }

    #[test]
    fn a_tagged_model_value_is_no_string() {
        assert!(!fits(r#""a""#, r##"{"#model": "a"}"##));
        assert!(!fits(r#""null""#, "null"));
    }
}
