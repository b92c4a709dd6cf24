// このファイルには文字コードの宣言がありません。
window.onload = function () {
  document.getElementById("notice").innerHTML = "本日も営業中。最新の予定表";
};
