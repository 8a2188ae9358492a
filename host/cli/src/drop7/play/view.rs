//! Draws the terminal game.

use pocketply_core::drop7::Column;
use pocketply_core::drop7::session::{Pilot, Stage};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Color, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, Wrap};

use super::app::App;
use super::well::{self, Well};
use crate::drop7::analyze::bars;
use crate::drop7::mode;
use crate::drop7::notation::seed_text;
use crate::drop7::transcript::ending;
use crate::kit::output::grouped;

const PANEL_WIDTH: u16 = 33;
const MIN_PANEL_WIDTH: u16 = 15;
/// The title above the well; the caption and two lines of keys below it.
const OTHER_LINES: u16 = 4;

pub(super) fn draw(frame: &mut Frame<'_>, app: &App) {
    let screen = frame.area();
    let fits = |large| {
        let (well, panel) = (Well::size(large), if large { PANEL_WIDTH } else { MIN_PANEL_WIDTH });
        screen.width >= well.width + 2 + panel && screen.height >= well.height + OTHER_LINES
    };
    let Some(large) = [true, false].into_iter().find(|&large| fits(large)) else {
        let advice =
            Paragraph::new("This window is too small for Drop7: it needs 40 by 14. q quits.");
        return frame.render_widget(advice.wrap(Wrap { trim: true }), screen);
    };
    let size = Well::size(large);
    let height = Well::size(true).height + OTHER_LINES;
    let area = screen.centered(Constraint::Length(80), Constraint::Length(height));
    let rows =
        [Constraint::Length(1), Constraint::Fill(1), Constraint::Length(1), Constraint::Length(2)];
    let [title, middle, caption, keys] = Layout::vertical(rows).areas(area);
    let columns = [Constraint::Length(size.width), Constraint::Fill(1)];
    let [well, panel] = Layout::horizontal(columns).spacing(2).areas(middle);

    let about = format!("  {}  seed {}", mode::title(app.deal.mode), seed_text(app.deal.seed));
    frame.render_widget(Line::from(vec!["Drop7".bold(), about.dim()]), title);
    frame.render_widget(&Well::of(&app.session, large), well);
    frame.render_widget(Paragraph::new(panel_lines(app, panel)), panel);
    frame.render_widget(caption_line(app), caption);
    frame.render_widget(Paragraph::new(key_lines(area.width)), keys);
}

fn caption_line(app: &App) -> Line<'_> {
    let (news, points) = match app.session.stage() {
        _ if !app.message.is_empty() => return Line::from(app.message.as_str()).cyan(),
        Stage::Flash(wave) | Stage::Pop(wave) | Stage::Fall(wave) => match wave.number {
            1 => ("pop".into(), wave.points),
            chain => (format!("chain x{chain}"), wave.points),
        },
        Stage::Clear { points } => ("board cleared".into(), points),
        Stage::Rise { points, .. } => ("level up".into(), points),
        Stage::Over => {
            let why = ending(app.session.game().end());
            return Line::from(format!("Game over: {why}. n starts another.")).red().bold();
        }
        _ => return Line::default(),
    };
    Line::from(format!("{news}  +{}", grouped(points))).yellow().bold()
}

fn panel_lines(app: &App, area: Rect) -> Vec<Line<'static>> {
    let (session, game) = (&app.session, app.session.outcome());
    let field =
        |name: &str, value: Span<'static>| Line::from(vec![format!("{name:6}").dim(), value]);
    let rise = match game.rise() {
        _ if game.end().is_some() => "game over".red().bold(),
        1 => "this move".red().bold(),
        moves => format!("in {moves} {}", "●".repeat(moves.min(15).into())).into(),
    };
    let next =
        game.next().filter(|_| game.end().is_none()).map(|deal| well::face(deal.cell(), false));
    let speed = if app.speed() == 1.0 { String::new() } else { format!(" x{}", app.speed()) };
    let pilot = match session.pilot() {
        Pilot::Player => "play",
        Pilot::Hint => "hint",
        Pilot::Auto if session.is_paused() => "paused",
        Pilot::Auto => "auto",
    };
    let mut lines = vec![
        field("score", grouped(session.score()).bold()),
        field("level", game.level().to_string().into()),
        field("moves", game.moves().to_string().into()),
        field("rise", rise),
        field("next", next.map_or(Span::raw(""), |(face, style)| Span::styled(face, style))),
        field("pilot", format!("{pilot}{speed}").into()),
    ];
    if area.height >= 19 {
        lines.insert(0, Line::default());
        lines.push(Line::default());
    }
    if session.pilot() == Pilot::Player || game.end().is_some() {
        lines.extend(
            RULES
                .map(|line| Line::from(line).dim())
                .into_iter()
                .filter(|_| area.width >= PANEL_WIDTH),
        );
    } else {
        lines.extend(search_lines(app, area.width));
    }
    lines
}

const RULES: [&str; 7] = [
    "A disc pops when its number is",
    "the length of its row or column.",
    "",
    "A pop cracks the covers beside",
    "it (#), and opens cracked ones",
    "(+). The game ends when a full",
    "column blocks the rise.",
];

fn search_lines(app: &App, width: u16) -> Vec<Line<'static>> {
    let Some(decision) = app.decision() else {
        return vec![Line::from("thinking...").dim()];
    };
    let state = if app.session.request().is_none() { "" } else { ", thinking..." };
    let mut lines = vec![Line::from(format!("depth {}{state}", decision.depth))];
    let best = decision.column.and_then(|column| decision.values[column.index()]).unwrap_or(0.0);
    let bars = bars(&decision.values, usize::from(width.min(PANEL_WIDTH)).saturating_sub(13));
    for (column, bar) in Column::ALL.into_iter().zip(bars) {
        let is_best = decision.column == Some(column);
        let gap = match decision.values[column.index()] {
            _ if is_best => "best".into(),
            Some(value) => grouped((value - best).round() + 0.0),
            None if app.session.game().is_legal(column) => String::new(),
            None => "full".into(),
        };
        let label = format!("{} {gap:>9} ", column.index() + 1);
        lines.push(match is_best {
            true => Line::from(label + &bar).green(),
            false => Line::from(vec![label.into(), bar.fg(Color::Indexed(67))]),
        });
    }
    lines.push(Line::from(app.engine.split(", ").take(3).collect::<Vec<_>>().join(", ")).dim());
    lines
}

fn key_lines(width: u16) -> Vec<Line<'static>> {
    const WIDE: [&[(&str, &str)]; 2] = [
        &[
            ("← →", "move"),
            ("space", "drop"),
            ("1-7", "drop there"),
            ("h", "hint"),
            ("a", "auto"),
            ("p", "pause"),
        ],
        &[("+ -", "speed"), ("n", "new game"), ("c", "next mode"), ("s", "save"), ("q", "quit")],
    ];
    const NARROW: [&[(&str, &str)]; 2] = [
        &[("1-7", "drop"), ("h", "hint"), ("a", "auto"), ("p", "pause")],
        &[("n", "new"), ("c", "mode"), ("s", "save"), ("q", "quit")],
    ];
    let line = |keys: &[(&'static str, &str)]| {
        keys.iter().flat_map(|&(key, action)| [key.bold(), format!(" {action}   ").dim()]).collect()
    };
    if width >= 70 { WIDE } else { NARROW }.map(line).into()
}
