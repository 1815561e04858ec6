import pickle
import subprocess
import sys

from cuckoopy import CuckooFilter

cuckoo = CuckooFilter(1024, fingerprint_size=8)
for key in range(1000):
    cuckoo.insert(f"key {key}")
LOAD = """import pickle, sys
cuckoo = pickle.load(sys.stdin.buffer)
print(sum(f"key {key}" not in cuckoo for key in range(1000)))"""
lost = int(subprocess.check_output([sys.executable, "-c", LOAD], input=pickle.dumps(cuckoo)))
assert lost <= 500, f"over 500 of 1,000 keys are lost in the next process: {lost}"
