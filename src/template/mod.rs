//! Ready-to-play workbooks, built from scenario files.
