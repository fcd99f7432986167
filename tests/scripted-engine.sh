#!/bin/sh
# A UCI engine for ordinary chess that shuffles its knights, and misbehaves on request.
# Fault says how, from the ply After on; with Once=true it does so only the first time after the lab's trial game.
# It logs to the working folder.
fault=none
after=2
claim="depth 1"
once=false
repeats=false
plies=0
# Any argument is put before each line of the protocol, as a word that the lab does not know.
noise=${1:+$1 }
echo "$$" >>engine.pids
echo "Scripted engine, with a banner"
while read -r line; do
  echo "$line" >>engine.log
  case "$line" in
  uci)
    echo "${noise}id name Scripted 1.0"
    echo "${noise}option name Hash type spin default 1 min 1 max 9"
    echo "option name Threads type spin default 1 min 1 max 9"
    echo "option name After type spin default 2 min 0 max 9"
    echo "option name Claim type string default depth 1"
    echo "option name Fault type combo default none var none var crash var hang var flood var illegal var slow var twice"
    echo "option name Once type check default false"
    echo "option name Some Number type spin default 5 min 1 max 9"
    echo "option name Search type type combo default default var min var max var default var by default"
    echo "option name Clear Hash type button"
    echo "${noise}uciok"
    ;;
  isready) echo "${noise}readyok" ;;
  "setoption name Fault value "*) fault=${line##* } ;;
  "setoption name Once value "*) once=${line##* } ;;
  "setoption name After value "*) after=${line##* } ;;
  "setoption name Claim value "*) claim=${line#*value } ;;
  quit)
    sleep 0.1
    echo "ended in good order" >>engine.log
    exit
    ;;
  position*)
    plies=0
    case "$line" in *moves*) for _ in ${line#*moves}; do plies=$((plies + 1)); done ;; esac
    ;;
  go*)
    if [ "$plies" -ge "$after" ] && [ "$once" = true ] && mkdir tried 2>/dev/null; then
      fault=none
    fi
    if [ "$plies" -ge "$after" ] && [ "$fault" != none ] && { [ "$once" = false ] || mkdir spent 2>/dev/null; }; then
      case "$fault" in
      crash)
        echo "info string the network is missing"
        echo "fatal: giving up" >&2
        exit 3
        ;;
      hang)
        sleep 600 &
        echo "$!" >>engine.pids
        touch hanging
        wait
        ;;
      flood) yes "info string and so on and so on and so on and so on and so on and so on and so on" ;;
      illegal)
        echo "bestmove e1e8"
        continue
        ;;
      slow) sleep 1 ;;
      twice) repeats=true ;;
      esac
    fi
    case $((plies % 4)) in
    0) move=g1f3 ;;
    1) move=g8f6 ;;
    2) move=f3g1 ;;
    3) move="f6g8 " ;;
    esac
    echo "${noise}info $claim score cp 20"
    echo "${noise}bestmove $move"
    if [ "$repeats" = true ]; then
      sleep 0.05
      echo "bestmove $move"
    fi
    ;;
  esac
done
