//! What would mend a log or its state, as the flags to type.

use crate::{
    cli::{failure::Failure, output},
    files::log::{Dialect, LogError, PROPOSED_BINS, Remedy, Role},
    learn::replay::UnusedColumn,
};

/// The flags that add these `columns` to the state of a log in this `dialect`.
pub fn adding(dialect: &Dialect, columns: &[UnusedColumn]) -> String {
    let own = dialect.columns[Role::State].iter().map(|&place| &*dialect.names[place]);
    let names = Vec::from_iter(own.chain(columns.iter().map(|column| &*column.name))).join(",");
    let bins = columns
        .iter()
        .filter_map(|it| Some(format!(" --bins {}", output::argument(&format!("{}={}", it.name, it.bins?)))));
    // A column of next states does not hold the added ones, so the following row must.
    let chaining = if dialect.columns[Role::Next].is_empty() { "" } else { " --last-row cut" };
    format!("--state-column {}{}{chaining}", output::argument(&names), String::from_iter(bins))
}

impl From<LogError> for Failure {
    fn from(LogError { fault, remedies, columns }: LogError) -> Self {
        let advice = remedies.into_iter().map(|remedy| format!("\n  {}", advice(remedy, &columns)));
        Self::Job(format!("{fault}{}", String::from_iter(advice)))
    }
}

/// A `remedy` as the flags that give it, where it is for these `columns`.
fn advice(remedy: Remedy, columns: &[String]) -> String {
    let flag = |role: Role| format!("--{}-column", role.name().replace(' ', "-"));
    let bins = |bins: &str| {
        let flag = |name: &String| format!("--bins {}", output::argument(&format!("{name}={bins}")));
        Vec::from_iter(columns.iter().map(flag)).join(" ")
    };
    let words = match remedy {
        Remedy::Column(Role::Episode) => "--episode-column NAME tells machines, patients or games apart",
        Remedy::Column(Role::Ended) => "--ended-column NAME says which column marks ends",
        Remedy::Column(role) => {
            return format!("{} NAME says which is the {} column, by name or position", flag(role), role.name());
        }
        Remedy::NoColumn(Role::Time) => "--time-column none takes the rows in file order",
        Remedy::NoColumn(role) => return format!("{} none says that the log has no such column", flag(role)),
        Remedy::Sheet => "--sheet NAME says which sheet to read",
        Remedy::Bins if columns.is_empty() => "--bins COLUMN=N puts a column of numbers in N bins",
        Remedy::SplitArrays => return format!("{} keeps each array as a state of its own", bins("none")),
        Remedy::Bins => {
            return format!(
                "{} puts the readings in bins with equal numbers of rows\n  --bins COLUMN=EDGE:EDGE… gives your own \
                 edges\n  {} keeps each reading as a state of its own",
                bins(&PROPOSED_BINS.to_string()),
                bins("none")
            );
        }
        Remedy::HeaderLine => "--header-line N says which line is the header, and 0 that none is",
        Remedy::LastRow => {
            "--last-row ends takes each next state from the following row, where episodes end with their last row\n  \
             --last-row cut does the same where the log merely stops"
        }
        Remedy::EveryRowEnds => "--last-row every says that each row is a whole episode",
        Remedy::NewestFirst(true) => "--newest-first says that time runs from the bottom of the file to its top",
        Remedy::NewestFirst(false) => "leave out --newest-first if the oldest row is first",
        Remedy::Decimal => "--decimal point or --decimal comma says which",
        Remedy::DateOrder => "--date-order day-first or --date-order month-first says which",
        Remedy::Lookalikes => "--lookalikes merge makes each pair one label\n  --lookalikes keep keeps them apart",
        Remedy::Totals => "--totals skip leaves out all such rows\n  --totals keep reads them as steps",
        Remedy::SkipIncomplete => "--skip-incomplete leaves out every row that lacks its state, action or reward",
        Remedy::ConfirmEnds => "--ended-column none ignores it\n  --ended-column NAME says that it does mark ends",
        Remedy::TimeLimit(step) => {
            return format!(
                "--time-limit {step} says that those episodes were only cut short\n  --time-limit none says that they \
                 truly end there"
            );
        }
    };
    words.to_owned()
}
