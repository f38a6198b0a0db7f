"""Prints the mean seconds that openpyxl takes to load each of some workbooks and save it in a folder."""

import sys
import time

import openpyxl


def load_and_save(source: str, target: str) -> None:
    openpyxl.load_workbook(source).save(target)


if __name__ == "__main__":
    folder, sources = sys.argv[1], sys.argv[2:]
    load_and_save(sources[0], f"{folder}/warm-up.xlsx")
    start = time.perf_counter()
    for number, source in enumerate(sources):
        load_and_save(source, f"{folder}/{number}.xlsx")
    print((time.perf_counter() - start) / len(sources))
