//! Every transition of the lakes, the cliff and the taxi, in Gymnasium's numbering of states and actions.

use crate::compare;

#[test]
fn the_small_lake_is_frozen_lake_v1() {
    // 16 cells, less 4 holes and the goal.
    assert_eq!(compare("frozen-lake", |features| features[0]), 11);
}

#[test]
fn the_big_lake_is_frozen_lake_8x8_v1() {
    assert_eq!(compare("frozen-lake-8x8", |features| features[0]), 64 - 10 - 1);
}

#[test]
fn the_cliff_is_cliff_walking_v1() {
    assert_eq!(compare("cliff", |features| features[0]), 48 - 10 - 1);
}

#[test]
fn the_taxi_is_taxi_v4() {
    // In the other 100 of the 500 states, the passenger has already arrived.
    assert_eq!(compare("taxi", |at| ((at[0] * 5 + at[1]) * 5 + at[2]) * 4 + at[3]), 400);
}
