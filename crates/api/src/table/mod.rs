//! Tables, as CSV and as aligned text.

mod columns;
mod value;

pub use self::value::Value;

#[derive(Debug, Clone, PartialEq)]
pub struct Table {
    columns: Vec<String>,
    rows: Vec<Vec<Value>>,
}

/// A table with a row for each item, to which columns are being added.
pub struct TableBuilder<T> {
    items: Vec<T>,
    table: Table,
}

impl<T: Copy> TableBuilder<T> {
    pub fn column<V: Into<Value>>(self, name: &str, value: impl Fn(T) -> V) -> Self {
        self.columns([name], |item| [value(item)])
    }

    pub fn columns<V: Into<Value>, const N: usize>(
        mut self,
        names: [&str; N],
        values: impl Fn(T) -> [V; N],
    ) -> Self {
        self.table.columns.extend(names.map(str::to_owned));
        for (row, item) in self.table.rows.iter_mut().zip(&self.items) {
            row.extend(values(*item).map(Into::into));
        }
        self
    }

    pub fn build(self) -> Table {
        self.table
    }
}

impl Table {
    pub fn of<T: Copy>(items: impl IntoIterator<Item = T>) -> TableBuilder<T> {
        let items = Vec::from_iter(items);
        let rows = vec![Vec::new(); items.len()];
        TableBuilder { items, table: Self { columns: Vec::new(), rows } }
    }

    /// The rows of all the tables, under every column that any of them has.
    pub fn stacked(tables: impl IntoIterator<Item = Self>) -> Self {
        let tables = Vec::from_iter(tables);
        let mut columns: Vec<String> = Vec::new();
        for name in tables.iter().flat_map(|table| &table.columns) {
            if !columns.contains(name) {
                columns.push(name.clone());
            }
        }
        let mut rows = Vec::new();
        for table in tables {
            let place = |name| table.columns.iter().position(|own| own == name);
            let places = Vec::from_iter(columns.iter().map(place));
            for row in table.rows {
                rows.push(places.iter().map(|at| at.map(|at| row[at].clone()).into()).collect());
            }
        }
        Self { columns, rows }
    }

    /// Adds a column with one value throughout.
    pub fn with(mut self, column: &str, value: impl Into<Value>) -> Self {
        let value = value.into();
        self.columns.push(column.to_owned());
        self.rows.iter_mut().for_each(|row| row.push(value.clone()));
        self
    }

    /// A list that a backfill is still adding to says so in a column.
    pub fn mark_incomplete(self, complete: bool) -> Self {
        if complete { self } else { self.with("complete", false) }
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
        self.lines(Value::for_csv).for_each(&mut write);
        more.into_iter().for_each(|part| part.lines(Value::for_csv).skip(1).for_each(&mut write));
        writer.into_inner().expect("memory takes any write")
    }

    /// Aligned columns, with text to the left and numbers to the right.
    pub fn text(&self) -> String {
        let lines: Vec<Vec<String>> = self.lines(Value::for_readers).collect();
        let layout = |column: usize| {
            let width = lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0);
            (width, self.rows.iter().any(|row| matches!(row[column], Value::Text(_))))
        };
        let layouts: Vec<(usize, bool)> = (0..self.columns.len()).map(layout).collect();
        let pad = |(cell, &(width, is_text)): (&String, &(usize, bool))| {
            if is_text { format!("{cell:<width$}  ") } else { format!("{cell:>width$}  ") }
        };
        let join = |line: &Vec<String>| line.iter().zip(&layouts).map(pad).collect::<String>();
        lines.iter().map(|line| join(line).trim_end().to_owned() + "\n").collect()
    }

    fn lines(&self, spell: fn(&Value) -> String) -> impl Iterator<Item = Vec<String>> {
        let rows = self.rows.iter().map(move |row| row.iter().map(spell).collect());
        std::iter::once(self.columns.clone()).chain(rows)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table(rows: &[(&str, f64)], name: &str) -> Table {
        Table::of(rows).column("name", |row| row.0).column(name, |row| row.1).build()
    }

    #[test]
    fn csv_keeps_numbers_exact_and_formulas_as_text() {
        let rows = [("=SUM(A1)", -0.1 - 0.2), ("a,\"b\"", f64::NAN), ("-1", 1e-30)];
        let csv = String::from_utf8(table(&rows, "value").csv()).unwrap();
        let expected = "name,value\n'=SUM(A1),-0.30000000000000004\n\"a,\"\"b\"\"\",\n'-1,1e-30\n";
        assert_eq!(csv, expected);
    }

    #[test]
    fn text_is_aligned_and_holds_no_escape_codes() {
        let rows = [("é\u{1b}[2J", -0.001), ("b", -12.345)];
        assert_eq!(table(&rows, "x").text(), "name        x\né [2J    0.00\nb      -12.35\n");
    }
}
