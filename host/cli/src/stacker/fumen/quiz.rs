//! Quiz comments, `#Q=[hold](active)previews`, which say what pieces are on offer.

use std::collections::VecDeque;

use pocketply_core::stacker::Piece;

/// Quizzes joined by `;`. Each takes over when the one before has no piece left, even in hold.
pub(super) struct Quiz(VecDeque<Offer>);

struct Offer {
    hold: Option<Piece>,
    queue: VecDeque<Piece>,
}

impl Offer {
    fn parse(text: &str) -> Option<Self> {
        let pieces = |text: &str| -> Option<Vec<Piece>> {
            text.chars().filter(|c| !c.is_whitespace()).map(Piece::from_letter).collect()
        };
        let (hold, rest) =
            text.trim().strip_prefix("#Q=")?.trim().strip_prefix('[')?.split_once(']')?;
        let rest = rest.replacen(['(', ')'], " ", 2);
        // A remark may follow the previews.
        let words = rest.split(|c: char| !c.is_ascii_alphabetic() && !c.is_whitespace()).next()?;
        let queue = words.split_whitespace().map_while(pieces).flatten().collect();
        Some(Self { hold: pieces(hold)?.pop(), queue })
    }

    fn is_spent(&self) -> bool {
        self.hold.is_none() && self.queue.is_empty()
    }
}

impl Quiz {
    pub(super) fn parse(comment: &str) -> Option<Self> {
        let offers = comment.split(';').map_while(Offer::parse).filter(|offer| !offer.is_spent());
        Some(Self(offers.collect())).filter(|quiz| !quiz.0.is_empty())
    }

    /// The hold and the queue, unless every quiz is spent.
    pub(super) fn pieces(&self) -> Option<(Option<Piece>, Vec<Piece>)> {
        let Offer { hold, queue } = self.0.front()?;
        // Once the queue is spent, the piece in hold is the one to place.
        Some(if queue.is_empty() {
            (None, Vec::from_iter(*hold))
        } else {
            (*hold, queue.clone().into())
        })
    }

    /// A piece that is not on offer changes nothing, as in the viewers.
    pub(super) fn place(&mut self, piece: Piece) {
        let Some(Offer { hold, queue }) = self.0.front_mut() else { return };
        if queue.front() == Some(&piece) {
            queue.pop_front();
        } else if *hold == Some(piece) {
            *hold = queue.pop_front();
        } else if hold.is_none() && queue.get(1) == Some(&piece) {
            *hold = queue.pop_front();
            queue.pop_front();
        }
        if self.0[0].is_spent() {
            self.0.pop_front();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quiz_is_followed_through_hold_and_into_the_next() {
        for (comment, placed, expected) in [
            ("#Q=[](T)IO", "I", Some("T:O")),
            ("#Q=[L](T)IO", "L", Some("T:IO")),
            ("#Q=[L](T)IO", "Z", Some("L:TIO")),
            ("#Q= [] (t) io  stack left!", "", Some(":TIO")),
            ("#Q=[](I);#Q=[L](T)SZ", "", Some(":I")),
            ("#Q=[](I);#Q=[L](T)SZ", "I", Some("L:TSZ")),
            ("#Q=[O](I);#Q=[L](T)SZ", "I", Some(":O")),
            ("#Q=[O](I);#Q=[](J);#Q=[L](T)SZ", "IOJL", Some("T:SZ")),
            ("#Q=[]();#Q=[](S)", "", Some(":S")),
            ("#Q=[](I);well done", "I", None),
            ("an opener", "", None),
        ] {
            let offered = Quiz::parse(comment).and_then(|mut quiz| {
                placed.chars().filter_map(Piece::from_letter).for_each(|piece| quiz.place(piece));
                let (hold, queue) = quiz.pieces()?;
                let queue = String::from_iter(queue.into_iter().map(Piece::letter));
                Some(format!("{}:{queue}", String::from_iter(hold.map(Piece::letter))))
            });
            assert_eq!(offered.as_deref(), expected, "{comment} after {placed}");
        }
    }
}
