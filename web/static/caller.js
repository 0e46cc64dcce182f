/* The wall's voice: speech where the browser has a voice of its own, chimes where it has not. ES5. */
window.Caller = (function () {
  "use strict";

  var TUNES = {
    play: [659, 880],
    pay: [1319, 1568],
    question: [523, 784],
    out: [392, 311, 233],
    moment: [523, 659, 784, 1047],
    win: [523, 659, 784, 1047, 784, 1047, 1319]
  };
  var NOTE_S = 0.13;
  var Context = window.AudioContext || window.webkitAudioContext;
  var audio = null;

  /* Voices that live on the internet would send the players' names there. */
  function voice() {
    var voices = window.speechSynthesis ? window.speechSynthesis.getVoices() : [];
    return voices.filter(function (each) {
      return each.localService && /^en/i.test(each.lang);
    })[0];
  }

  /* Until someone has pressed a key or tapped, most browsers keep a page silent. */
  function allowed() {
    var pressed = navigator.userActivation;
    return !pressed || pressed.hasBeenActive || (wake() && audio.state === "running");
  }

  function wake() {
    if (!audio && Context) audio = new Context();
    return audio;
  }

  function chime(kind) {
    if (!wake() || !allowed()) return;
    if (audio.state === "suspended") audio.resume();
    (TUNES[kind] || TUNES.play).forEach(function (hertz, index) {
      var start = audio.currentTime + index * NOTE_S;
      var tone = audio.createOscillator();
      var level = audio.createGain();
      tone.type = "triangle";
      tone.frequency.value = hertz;
      level.gain.setValueAtTime(0.25, start);
      level.gain.exponentialRampToValueAtTime(0.001, start + 0.6);
      tone.connect(level);
      level.connect(audio.destination);
      tone.start(start);
      tone.stop(start + 0.6);
    });
  }

  function hush() {
    if (window.speechSynthesis) window.speechSynthesis.cancel();
  }

  function call(text, kind) {
    var speaker = voice();
    if (!speaker || !text || kind === "win" || kind === "moment") chime(kind);
    if (!speaker || !text) return;
    if (window.speechSynthesis.pending) hush(); // Play has run ahead of the caller.
    // Some speech engines read angle brackets as markup.
    var utterance = new SpeechSynthesisUtterance(text.replace(/[<>]/g, " "));
    utterance.voice = speaker;
    window.speechSynthesis.speak(utterance);
  }

  voice(); // The first request starts the list of voices loading.
  return { call: call, hush: hush, allowed: allowed };
})();
