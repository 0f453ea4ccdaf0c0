use std::fmt::Display;

/// What makes a spreadsheet take a cell for a formula.
const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

#[derive(Debug, Clone, PartialEq)]
pub enum Cell {
    Empty,
    Text(String),
    Count(i64),
    Number(f64),
}

impl Cell {
    pub fn text(text: impl Display) -> Self {
        Self::Text(text.to_string())
    }

    /// Numbers read back with the same bits, and text stays text in a spreadsheet.
    fn for_csv(&self) -> String {
        match self {
            Self::Empty => String::new(),
            Self::Text(text) if text.starts_with(FORMULA_STARTS) => format!("'{text}"),
            Self::Text(text) => text.clone(),
            Self::Count(count) => count.to_string(),
            Self::Number(number) => format!("{number:?}"),
        }
    }

    /// Numbers are rounded, and text cannot steer a terminal.
    fn for_readers(&self) -> String {
        match self {
            Self::Empty => "-".to_owned(),
            Self::Text(text) => text.replace(char::is_control, " "),
            Self::Count(count) => count.to_string(),
            Self::Number(number) => format!("{number:.2}").replace("-0.00", "0.00"),
        }
    }
}

macro_rules! cell_from {
    ($($kind:ty => $convert:expr,)*) => {
        $(impl From<$kind> for Cell {
            fn from(value: $kind) -> Self {
                $convert(value)
            }
        })*
    };
}

cell_from! {
    f64 => |number: f64| if number.is_finite() { Cell::Number(number) } else { Cell::Empty },
    usize => |count| Cell::Count(count as i64),
    i32 => |count| Cell::Count(i64::from(count)),
    u32 => |count| Cell::Count(i64::from(count)),
    bool => Cell::text,
    &str => Cell::text,
    String => Cell::Text,
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

/// A row of [`Cell`]s from values of any kind.
#[macro_export]
macro_rules! row {
    ($($value:expr),* $(,)?) => { vec![$($crate::write::Cell::from($value)),*] };
}

#[derive(Debug, Clone, PartialEq)]
pub struct Table {
    columns: Vec<String>,
    rows: Vec<Vec<Cell>>,
}

impl Table {
    /// `columns` are separated by commas.
    ///
    /// # Panics
    /// If a row is not as long as the header.
    pub fn new(columns: &str, rows: impl IntoIterator<Item = Vec<Cell>>) -> Self {
        let columns: Vec<String> = columns.split(',').map(str::to_owned).collect();
        let rows: Vec<_> = rows.into_iter().collect();
        assert!(rows.iter().all(|row| row.len() == columns.len()), "a row misfits {columns:?}");
        Self { columns, rows }
    }

    /// Adds a column with one value throughout.
    pub fn with(mut self, column: &str, value: impl Into<Cell>) -> Self {
        let value = value.into();
        self.columns.push(column.to_owned());
        self.rows.iter_mut().for_each(|row| row.push(value.clone()));
        self
    }

    pub fn csv(&self) -> Vec<u8> {
        self.csv_continued_by([], 0)
    }

    /// Appends the rows of `more` tables with the same columns. A table takes several times the
    /// memory of its CSV, so a long one is made in parts, with room reserved for its `bytes`.
    pub fn csv_continued_by(&self, more: impl IntoIterator<Item = Self>, bytes: usize) -> Vec<u8> {
        let mut writer = csv::Writer::from_writer(Vec::with_capacity(bytes));
        let mut write = |line| {
            writer.write_record(line).expect("rows are equally long, and memory takes any write")
        };
        self.lines(Cell::for_csv).for_each(&mut write);
        more.into_iter().for_each(|part| part.lines(Cell::for_csv).skip(1).for_each(&mut write));
        writer.into_inner().expect("memory takes any write")
    }

    /// Aligned columns, with text to the left and numbers to the right.
    pub fn text(&self) -> String {
        let lines: Vec<Vec<String>> = self.lines(Cell::for_readers).collect();
        let layout = |column: usize| {
            let width = lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0);
            (width, self.rows.iter().any(|row| matches!(row[column], Cell::Text(_))))
        };
        let layouts: Vec<(usize, bool)> = (0..self.columns.len()).map(layout).collect();
        let pad = |(cell, &(width, is_text)): (&String, &(usize, bool))| {
            if is_text { format!("{cell:<width$}  ") } else { format!("{cell:>width$}  ") }
        };
        let join = |line: &Vec<String>| line.iter().zip(&layouts).map(pad).collect::<String>();
        lines.iter().map(|line| join(line).trim_end().to_owned() + "\n").collect()
    }

    fn lines(&self, spell: fn(&Cell) -> String) -> impl Iterator<Item = Vec<String>> {
        let rows = self.rows.iter().map(move |row| row.iter().map(spell).collect());
        std::iter::once(self.columns.clone()).chain(rows)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn csv_keeps_numbers_exact_and_formulas_as_text() {
        let rows = [row!["=SUM(A1)", -0.1 - 0.2], row!["a,\"b\"", f64::NAN], row!["-1", 1e-30]];
        let csv = String::from_utf8(Table::new("name,value", rows).csv()).unwrap();
        let expected = "name,value\n'=SUM(A1),-0.30000000000000004\n\"a,\"\"b\"\"\",\n'-1,1e-30\n";
        assert_eq!(csv, expected);
    }

    #[test]
    fn text_is_aligned_and_holds_no_escape_codes() {
        let rows = [row!["é\u{1b}[2J", -0.001], row!["b", -12.345]];
        assert_eq!(
            Table::new("name,x", rows).text(),
            "name        x\né [2J    0.00\nb      -12.35\n"
        );
    }
}
