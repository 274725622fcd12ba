"""What every format's reader takes (`Source`) and gives (`RawTable`)."""
