//! Small networks and their vectorised ensemble trainer.
