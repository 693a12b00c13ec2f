"""A corpus and recipes small enough to train Li's models on in a moment."""

import json

SONG = "小猫喜欢跳舞\n小狗喜欢唱歌\n我们一起回家\n月亮照着山坡"
UNSEEN = "小狗喜欢跳舞\n星星照着山坡"
SHARED = 'corpus = "songs.jsonl"\nheld_out = "held.jsonl"\nsource = "ours"\n'
LSTM = "embedding = 8\nhidden = 16\nlearning_rate = 0.03\nbatch = 32\nepochs = 3\nwindow = 3\n"


def write_li_corpus(folder):
    songs = [{"source": "ours", "text": SONG}] * 20 + [{"source": "theirs", "text": "火车开过大桥"}]
    for name, records in (("songs", songs), ("held", [{"source": "ours", "text": text} for text in (SONG, UNSEEN)])):
        (folder / f"{name}.jsonl").write_text("\n".join(map(json.dumps, records)))
    (folder / "chain.toml").write_text(f'model = "markov"\n{SHARED}')
    (folder / "lstm.toml").write_text(f'# A tiny one.\nmodel = "lstm"\n{SHARED}{LSTM}')
    return folder
