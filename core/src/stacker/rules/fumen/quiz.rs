//! Quiz comments, `#Q=[hold](active)previews`, which say what pieces are on offer.

use crate::stacker::rules::{Piece, Queue};

/// A comment's length takes two digits of 64, and its last group of four may run over.
pub(super) type Comment = heapless::String<4_100>;

/// Quizzes joined by `;`. Each takes over when the one before has no piece left, even in hold.
#[derive(Debug)]
pub(super) struct Quiz {
    comment: Comment,
    /// How much of it has been taken up.
    read: usize,
    hold: Option<Piece>,
    queue: heapless::Deque<Piece, 4_100>,
}

fn are_pieces(word: &&str) -> bool {
    word.chars().all(|letter| letter.is_whitespace() || Piece::from_letter(letter).is_some())
}

impl Quiz {
    pub(super) fn parse(comment: Comment) -> Self {
        let mut quiz = Self { comment, read: 0, hold: None, queue: heapless::Deque::new() };
        quiz.take_up();
        quiz
    }

    /// Goes on to the next quiz while this one is spent, for as long as the comment has any.
    fn take_up(&mut self) -> Option<()> {
        while self.hold.is_none() && self.queue.is_empty() {
            let text = self.comment.get(self.read..)?.split(';').next()?;
            let (hold, rest) =
                text.trim().strip_prefix("#Q=")?.trim().strip_prefix('[')?.split_once(']')?;
            self.hold =
                Some(hold).filter(are_pieces)?.chars().filter_map(Piece::from_letter).next_back();
            // A remark may follow the previews.
            let mut brackets = 0;
            let is_remark = |found: char| {
                let is_bracket = "()".contains(found);
                brackets += usize::from(is_bracket);
                if is_bracket {
                    brackets > 2
                } else {
                    !found.is_ascii_alphabetic() && !found.is_whitespace()
                }
            };
            let words = rest.split(is_remark).next()?.split(|it: char| !it.is_ascii_alphabetic());
            let letters = words.take_while(are_pieces).flat_map(str::chars);
            self.queue.extend(letters.filter_map(Piece::from_letter));
            self.read += text.len() + 1;
        }
        Some(())
    }

    /// The hold and as much of the queue as a search looks at, unless every quiz is spent.
    pub(super) fn pieces(&self) -> Option<(Option<Piece>, Queue)> {
        let mut queue = Queue::EMPTY;
        _ = self.queue.iter().try_for_each(|&piece| queue.push(piece));
        // Once the queue is spent, the piece in hold is the one to place.
        if queue.is_empty() {
            Some((None, Queue::from_slice(&[self.hold?])?))
        } else {
            Some((self.hold, queue))
        }
    }

    /// A piece that is not on offer changes nothing, as in the viewers.
    pub(super) fn place(&mut self, piece: Piece) {
        let Self { hold, queue, .. } = self;
        if queue.front() == Some(&piece) {
            queue.pop_front();
        } else if *hold == Some(piece) {
            *hold = queue.pop_front();
        } else if hold.is_none() && queue.iter().nth(1) == Some(&piece) {
            *hold = queue.pop_front();
            queue.pop_front();
        }
        self.take_up();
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
            let mut quiz = Quiz::parse(comment.parse().unwrap());
            placed.chars().filter_map(Piece::from_letter).for_each(|piece| quiz.place(piece));
            let offered = quiz.pieces().map(|(hold, queue)| {
                format!("{}:{queue}", String::from_iter(hold.map(Piece::letter)))
            });
            assert_eq!(offered.as_deref(), expected, "{comment} after {placed}");
        }
    }
}
