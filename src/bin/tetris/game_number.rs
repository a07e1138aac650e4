//! The numbers that select a game: random seeds, and daily numbers such as 20300131.

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use rand::TryRng;

pub fn get_current_date() -> Date {
    to_local_date(Timestamp::now())
}

pub fn to_local_date(timestamp: Timestamp) -> Date {
    TimeZone::system().to_datetime(timestamp).date()
}

pub fn encode_date(date: Date) -> u64 {
    date.strftime("%Y%m%d").to_string().parse().unwrap_or(0)
}

pub fn decode_date(number: u64) -> Option<Date> {
    Date::strptime("%Y%m%d", format!("{number:08}")).ok().filter(|date| date.year() >= 2000)
}

pub fn is_yesterday(number: u64) -> bool {
    decode_date(number).is_some_and(|date| date.tomorrow().ok() == Some(get_current_date()))
}

/// Returns a random seed for a new game, with few enough digits for manual entry.
pub fn generate_seed() -> u64 {
    let random = rand::rngs::SysRng.try_next_u64().expect("the system has a source of randomness");
    random % 1_000_000_000
}
