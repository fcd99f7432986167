//! Opening a book of an earlier format. The file is left as it is.

use crate::games::GameKind;
use rusqlite::Connection;

pub fn upgrade_book(book: &Connection, version: i64, game: GameKind) -> rusqlite::Result<()> {
    if version < 2 && game.is_chess() {
        rename_positions(book, game)?;
    }
    if version < 3 {
        book.execute_batch("CREATE TEMP TABLE scores (position, move, score, depth, likelihood)")?;
    }
    Ok(())
}

/// A chess book of format 1 may key a position with the square behind a pawn that has just moved two,
/// although no pawn can take there. This puts a view of today's keys in front of its table.
fn rename_positions(book: &Connection, game: GameKind) -> rusqlite::Result<()> {
    book.execute_batch(
        "CREATE TEMP TABLE renamed (old TEXT PRIMARY KEY, new TEXT); CREATE INDEX temp.by_new ON renamed (new)",
    )?;
    let mut with_square = book.prepare("SELECT DISTINCT position FROM main.moves WHERE position NOT LIKE '% -'")?;
    for old in with_square.query_map([], |row| row.get::<_, String>(0))? {
        let old = old?;
        if let Some(new) = game.parse_position(&old).ok().map(|position| position.book_key()).filter(|new| *new != old)
        {
            book.prepare_cached("INSERT INTO renamed VALUES (?, ?)")?.execute([old, new])?;
        }
    }
    book.execute_batch(
        "CREATE TEMP VIEW moves AS SELECT * FROM main.moves UNION ALL
         SELECT new, move, wins, losses, draws, unknown FROM renamed JOIN main.moves ON position = old",
    )
}
