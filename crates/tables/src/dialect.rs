//! What the user says of a table, where its own text leaves doubt.

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Dialect {
    /// How to read a date such as 01/02/2020.
    pub date_order: Option<DateOrder>,
    /// The earliest year that two digits can mean.
    pub two_digit_years_from: Option<i32>,
    /// How to read a number such as 1,234.
    pub decimal_mark: Option<DecimalMark>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DateOrder {
    Dmy,
    Mdy,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DecimalMark {
    Point,
    Comma,
}
