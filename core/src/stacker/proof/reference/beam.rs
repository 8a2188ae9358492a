//! The beam: every child is built in full and inserted into a sorted list.

use core::cmp::Reverse;

use super::attack::{Outcome, Streak};
use super::evaluate::{evaluate, spawn_height};
use super::network::forecast;
use super::rules::{Grid, Turn, Walk, cells_of};
use super::top_out::escapes;
use crate::stacker::learned::{Network, Outlook, Prospect};
use crate::stacker::rules::{Piece, PieceSet, Placement, Position, Rules, Spin};
use crate::stacker::search::{
    APPRAISAL, DEATH, LEAVES, NOMINEES, Refinement, Schedule, Settings, Theta, Variant, Weight,
    caution, votes,
};

/// The widest beam.
pub(in crate::stacker) const WIDTH: usize = 10;

pub(in crate::stacker) type Line = heapless::Vec<Placement, { Settings::MAX_DEPTH }>;
type Frontier = heapless::Vec<Node, { WIDTH + 1 }>;

#[derive(Clone)]
pub(in crate::stacker) struct Node {
    grid: Grid,
    /// An empty hold at the root is taken to hold the active piece, which offers the same moves.
    hold: Option<Piece>,
    streak: Streak,
    garbage: u32,
    garbage_has_risen: bool,
    reward: i32,
    /// Added to `reward` once the node has been ranked.
    exposure: i32,
    caution: u32,
    way: Way,
    /// The weights' score of the board.
    weighed: i32,
    pub(in crate::stacker) status: i32,
    parent: usize,
    line: Line,
}

/// What a network is told of a line, and what the line has earned in its eyes.
#[derive(Clone, Copy, Default)]
struct Way {
    last_attack: i32,
    attack: i32,
    peak: i32,
    earned: i32,
    is_blocked: bool,
}

impl Node {
    pub(in crate::stacker) fn root(position: &Position) -> Self {
        Self {
            grid: Grid::of(&position.board, 23),
            hold: position.hold.or(position.queue.first().copied()).filter(|_| position.rules.hold),
            streak: Streak {
                garbage_rows: position
                    .garbage_rows
                    .min(if position.rules.garbage_bonus > 0 { 23 } else { 0 })
                    .into(),
                ..Streak::of(position)
            },
            garbage: position.incoming.min(20),
            garbage_has_risen: false,
            reward: 0,
            exposure: 0,
            caution: 0,
            way: Way::default(),
            weighed: 0,
            status: 0,
            parent: 0,
            line: Line::new(),
        }
    }

    /// The node after `placement`, when the queue's next piece is `next` and `later` follow it.
    #[inline(never)]
    pub(in crate::stacker) fn child(
        &self,
        (rules, theta): (&Rules, &Theta),
        placement: Placement,
        next: Option<Piece>,
        later: &[Piece],
    ) -> Self {
        let (piece, spin, mut child) = (placement.piece(), placement.spin(), self.clone());
        let Outcome { lines, attack, combo_bonus, is_back_to_back, perfect } = child.streak.lock(
            rules,
            &mut child.grid,
            placement,
            self.garbage_has_risen && self.garbage > 0,
        );
        let (attack, combo_bonus) = (attack.min(100), combo_bonus.min(100));
        if Some(piece) != next {
            child.hold = next;
        }
        if rules.cancelling && !self.garbage_has_risen {
            child.garbage = child.garbage.saturating_sub(attack);
        }
        let lets_rise = lines == 0 || rules.rises_in_combo;
        child.garbage_has_risen |= lets_rise;

        child.reward += self.exposure;
        let mut earn = |weight: Weight, amount: u32| child.reward += theta[weight] * amount as i32;
        let hard = lines > 0 && child.streak.chain > 0;
        if lines > 0 {
            let kinds: &[Weight] = match spin {
                Spin::None => &[Weight::Clear1, Weight::Clear2, Weight::Clear3, Weight::Clear4],
                Spin::Mini => &[Weight::Mini1, Weight::Mini2, Weight::Mini2, Weight::Mini2],
                Spin::Full => &[Weight::Spin1, Weight::Spin2, Weight::Spin3],
            };
            earn(kinds[lines as usize - 1], 1);
            earn(Weight::Attack, attack);
            earn(Weight::AttackDelay, attack * self.line.len() as u32);
            earn(Weight::ComboAttack, combo_bonus);
            earn(Weight::BackToBackClear, is_back_to_back.into());
            earn(Weight::AllSpin, (spin != Spin::None && piece != Piece::T).into());
            earn(Weight::PerfectClear, perfect.into());
        }
        earn(Weight::WastedT, (piece == Piece::T && !hard && next.is_some()).into());
        earn(Weight::WastedI, (piece == Piece::I && !hard && next.is_some()).into());

        let garbage = child.garbage as i32;
        let (height, death) = (spawn_height(&child.grid), theta[Weight::BlockedSpawn]);
        let risk = (height - 12).max(0).pow(2) * self.caution as i32;
        let doomed = garbage > 0 && height + garbage > 20;
        let exposure = (risk * death).div_euclid(512) + if doomed { death } else { 0 };
        child.exposure = if lets_rise { exposure } else { 0 };
        let t_known = child.hold == Some(Piece::T) || later.contains(&Piece::T);
        child.weighed = evaluate(theta, &child.grid, garbage, t_known);
        child.way.last_attack = attack as i32;
        child.way.attack += attack as i32;
        child.way.peak = self.way.peak.max(if lets_rise { height + garbage } else { 0 });
        child.status = child.reward
            + child.weighed
            + theta[Weight::BackToBack] * i32::from(child.streak.chain > 0)
            + theta[Weight::Charge] * (child.streak.chain as i32 - 1).clamp(0, 4)
            + theta[Weight::ChargeExtra] * (child.streak.chain as i32 - 5).max(0)
            + theta[Weight::ComboKept] * child.streak.combo.min(4) as i32
            + theta[Weight::HoldT] * i32::from(child.hold == Some(Piece::T))
            + theta[Weight::HoldI] * i32::from(child.hold == Some(Piece::I));
        let carried = child.status.clamp(-(1 << 20), 1 << 20) * self.caution as i32;
        child.exposure += (11 * carried).div_euclid(512);
        // A line that is already as long as any can be is only extended by refinement.
        child.line.push(placement).ok();
        child
    }

    /// Puts the network's status in place of the weights'.
    #[inline(never)]
    fn appraise(&mut self, network: &Network<'_>, outlook: Outlook, knows_hold: bool) {
        let (way, price) = (&mut self.way, i32::from(network.death_price()));
        let risen = if self.garbage_has_risen { self.garbage } else { 0 };
        way.earned -= if way.is_blocked { 256 * price } else { 0 };
        way.earned += way.earned / Network::PATIENCE + 256 * way.last_attack;
        way.is_blocked = risen > 0 && spawn_height(&self.grid) + risen as i32 > 20;
        let prospect = Prospect {
            columns: core::array::from_fn(|x| {
                (0..32).map(|y| u32::from(self.grid.rows[y][x]) << y).sum()
            }),
            risen: risen as u8,
            pending: (self.garbage - risen) as u8,
            garbage_rows: self.streak.garbage_rows as u8,
            combo: self.streak.combo as u8,
            chain: self.streak.chain as u8,
            // With the hold switched off, the network is told of an O.
            spare: knows_hold.then(|| self.hold.unwrap_or(Piece::O)),
            weighed: self.weighed,
            peak: way.peak as u8,
            attack: way.attack.min(255) as u8,
            outlook,
        };
        let [attack, peril] = forecast(network, &prospect);
        let own = way.earned + attack - (peril * price).div_euclid(32);
        let status = (3 * own + self.status).div_euclid(4);
        (self.exposure, self.status) = (status - self.status, status);
    }

    pub(in crate::stacker) fn grid(&self) -> &Grid {
        &self.grid
    }

    /// Lower is better.
    fn order(&self) -> (Reverse<i32>, usize, Option<&Placement>) {
        (Reverse(self.status), self.parent, self.line.last())
    }

    fn is_same_state(&self, other: &Self) -> bool {
        (self.hold, self.streak, self.garbage) == (other.hold, other.streak, other.garbage)
            && self.grid == other.grid
    }
}

/// Shows `visit` the placements of `piece` that reach down into the visible rows.
pub(in crate::stacker) fn safe_placements(
    walk: &mut Walk,
    turn: Turn<'_>,
    grid: &Grid,
    piece: Piece,
    visit: &mut dyn FnMut(Placement),
) {
    walk.placements(turn, grid, piece, &mut |placement| {
        if cells_of(placement).iter().any(|&(_, y)| y < 20) {
            visit(placement);
        }
    });
}

#[inline(never)]
fn keep(frontier: &mut Frontier, child: Node, cap: usize) {
    if let Some(twin) = frontier.iter().position(|node| node.is_same_state(&child)) {
        if frontier[twin].order() < child.order() {
            return;
        }
        frontier.remove(twin);
    }
    let place = frontier.iter().take_while(|node| node.order() < child.order()).count();
    frontier.insert(place, child).ok();
    frontier.truncate(cap);
}

/// What to search.
#[derive(Clone)]
pub(in crate::stacker) struct Problem {
    pub(in crate::stacker) position: Position,
    pub(in crate::stacker) theta: Theta,
    pub(in crate::stacker) settings: Settings,
    pub(in crate::stacker) deduced: Option<Piece>,
    /// What is known to be left of the bag.
    pub(in crate::stacker) bag: PieceSet,
    pub(in crate::stacker) network: Option<Network<'static>>,
    pub(in crate::stacker) width: usize,
    pub(in crate::stacker) work: Option<u64>,
}

/// What was found. The line is empty if every move locks out.
#[derive(Default)]
pub(in crate::stacker) struct Answer {
    pub(in crate::stacker) line: Line,
    pub(in crate::stacker) status: i32,
    pub(in crate::stacker) nodes: u64,
}

/// The memory of the plain beam.
pub(in crate::stacker) struct Beam {
    pub(in crate::stacker) walk: Walk,
    parents: Frontier,
    children: Frontier,
}

impl Beam {
    pub(in crate::stacker) const EMPTY: Self =
        Self { walk: Walk::EMPTY, parents: Frontier::new(), children: Frontier::new() };

    /// The position must have at least one preview.
    #[inline(never)]
    pub(in crate::stacker) fn search(&mut self, problem: &Problem) -> Answer {
        let Problem { position, theta, settings, .. } = problem;
        let rules = &position.rules;
        let visible = &position.queue[usize::from(rules.hold && position.hold.is_none())..];
        let pieces: heapless::Vec<Piece, 33> =
            visible.iter().copied().chain(problem.deduced).collect();
        let horizon = (pieces.len() + usize::from(rules.hold)).min(settings.max_depth as usize);
        let schedule = Schedule::new(theta, &pieces, horizon);
        let mut answer = Answer::default();
        self.parents.clear();
        self.parents
            .push(Node { caution: caution(settings, problem.work), ..Node::root(position) })
            .ok();
        let most_escapes = self.most_escapes(problem);

        for depth in 0..horizon {
            let left = problem.work.map(|work| work.saturating_sub(answer.nodes));
            let (is_last, parents) = (depth + 1 == horizon, self.parents.len());
            let (share, left) = match problem.network {
                Some(_) => schedule.share_with_network(left, depth, parents),
                None => (schedule.share(left, depth, parents), left),
            };
            let refines = is_last && problem.network.is_none();
            let cap =
                problem.width.min(if refines { LEAVES } else { share.wanted.min(99) as usize });
            let (next, later) =
                (pieces.get(depth).copied(), pieces.get(depth + 1..).unwrap_or(&[]));
            let mut work = 0;
            self.children.clear();
            for (index, parent) in self.parents.iter().enumerate() {
                // The first move is found on the whole field.
                let grid = if depth == 0 { Grid::of(&position.board, 40) } else { parent.grid };
                let turn = Turn { rules, follows_clear: depth == 0 && position.combo > 0 };
                let choices = Piece::ALL.into_iter().filter(|&piece| {
                    [next, parent.hold].contains(&Some(piece))
                        && (depth > 0 || is_playable(position, piece))
                });
                if let Some(left) = left.filter(|_| depth > 0) {
                    for piece in choices.clone() {
                        safe_placements(&mut self.walk, turn, &grid, piece, &mut |_| work += 1);
                    }
                    if work > left {
                        break;
                    }
                }
                for piece in choices {
                    safe_placements(&mut self.walk, turn, &grid, piece, &mut |placement| {
                        if depth == 0
                            && escapes(position, problem.deduced, placement) < most_escapes
                        {
                            return;
                        }
                        let child = parent.child((rules, theta), placement, next, later);
                        keep(&mut self.children, Node { parent: index, ..child }, cap);
                        answer.nodes += 1;
                    });
                }
                if work >= share.allowance.max(1) {
                    break;
                }
            }
            if self.children.is_empty() {
                break;
            }
            if let Some(network) = &problem.network {
                let hidden = if settings.sees_garbage { 0 } else { 1 + position.combo };
                let blind = depth as u32 + hidden;
                let outlook = Outlook::new(later, problem.bag, settings.sees_garbage, blind);
                self.appraise(network, outlook, next.is_some());
                answer.nodes += APPRAISAL * self.children.len() as u64;
            }
            self.parents.clear();
            self.parents.extend(self.children.iter().cloned());
            let best = match settings.refinement {
                Some(refinement) if refines => self.refine((rules, theta), refinement, later),
                _ if is_last && problem.network.is_some() => self.elect(),
                _ => 0,
            };
            let best = &self.parents[best];
            (answer.line, answer.status) = (best.line.clone(), best.status);
            if !settings.whole_line && self.parents.iter().all(|leaf| leaf.line[0] == best.line[0])
            {
                (answer.line, answer.status) =
                    (self.parents[0].line.clone(), self.parents[0].status);
                break;
            }
        }
        answer
    }

    /// Ranks the children anew.
    #[inline(never)]
    fn appraise(&mut self, network: &Network<'_>, outlook: Outlook, knows_hold: bool) {
        for sorted in 0..self.children.len() {
            self.children[sorted].appraise(network, outlook, knows_hold);
            for at in (0..sorted).rev() {
                if self.children[at + 1].order() < self.children[at].order() {
                    self.children.swap(at, at + 1);
                }
            }
        }
    }

    /// The first line of the first move that has most votes.
    fn elect(&self) -> usize {
        let lines = &self.parents;
        let is_new = |&at: &usize| lines[..at].iter().all(|it| it.line[0] != lines[at].line[0]);
        let total = |at: usize| -> u64 {
            let same = lines.iter().filter(|it| it.line[0] == lines[at].line[0]);
            same.map(|it| votes((lines[0].status - it.status) as u32)).sum()
        };
        (0..lines.len())
            .filter(is_new)
            .take(NOMINEES)
            .min_by_key(|&at| Reverse(total(at)))
            .unwrap_or(0)
    }

    /// The escapes of the safest first move. A move with fewer is not searched.
    #[inline(never)]
    fn most_escapes(&mut self, Problem { position, deduced, .. }: &Problem) -> u32 {
        let (grid, mut most) = (Grid::of(&position.board, 40), 0);
        let turn = Turn { rules: &position.rules, follows_clear: position.combo > 0 };
        for piece in Piece::ALL.into_iter().filter(|&piece| is_playable(position, piece)) {
            self.walk.placements(turn, &grid, piece, &mut |placement| {
                most = most.max(escapes(position, *deduced, placement));
            });
        }
        most
    }

    #[inline(never)]
    fn refine(
        &mut self,
        (rules, theta): (&Rules, &Theta),
        refinement: Refinement,
        later: &[Piece],
    ) -> usize {
        let (mut values, turn) = ([None; LEAVES], Turn { rules, follows_clear: false });
        for (value, leaf) in values.iter_mut().zip(&self.parents) {
            let best = Piece::ALL.map(|piece| {
                let mut best = None;
                safe_placements(&mut self.walk, turn, &leaf.grid, piece, &mut |placement| {
                    best = best.max(Some(
                        leaf.child((rules, theta), placement, Some(piece), later).status,
                    ));
                });
                best
            });
            *value = rescored(refinement, leaf.status.into(), best);
        }
        if refinement.percent == 0 && refinement.variant != Variant::WorstBlend {
            return 0;
        }
        (0..self.parents.len()).min_by_key(|&index| Reverse(values[index])).unwrap_or(0)
    }
}

#[inline(never)]
fn is_playable(position: &Position, piece: Piece) -> bool {
    let (rules, active) = (&position.rules, position.queue[0]);
    let turn = Turn { rules, follows_clear: position.combo > 0 };
    let may_hold =
        rules.hold && (rules.hold_saves || turn.can_spawn(&Grid::of(&position.board, 40), active));
    piece == active || may_hold && position.hold.or(position.queue.get(1).copied()) == Some(piece)
}

/// The new value of a leaf, in 100 * 5040ths; `None` is minus infinity.
fn rescored(refinement: Refinement, v: i64, best: [Option<i32>; 7]) -> Option<i64> {
    let living = best.iter().flatten().map(|&b| 5040 * (i64::from(b) - v));
    let all = best.map(|b| 5040 * (i64::from(b.unwrap_or(DEATH)) - v));
    let living_mean = living.clone().sum::<i64>().checked_div(living.count() as i64)?;
    let (mean, worst) = (all.iter().sum::<i64>() / 7, *all.iter().min()?);
    let w = i64::from(refinement.percent);
    Some(
        100 * 5040 * v
            + match refinement.variant {
                Variant::MeanSkipDead => w * living_mean,
                Variant::MeanIncludeDead => w * mean,
                Variant::WorstBlend => w * worst + (100 - w) * mean,
            },
    )
}
